#include "bytes.hpp"
#include "image.hpp"

#include <ontic/core/detail/guard.hpp>

#include <csetjmp>
#include <cstdio> // jpeglib.h needs it first
#include <limits>
#include <optional>

#include <jpeglib.h>
// This one needs jpeglib.h first.
#include <jerror.h>

// libjpeg's error handler must not return, so it makes a long jump, and no function that it may
// leave has a local with a destructor. libjpeg only warns of missing or damaged data, and paints
// grey in its place; here that is an error.

namespace ontic::detail {

namespace {

/// Each scan of a progressive file goes over the whole picture. Encoders write about ten.
constexpr int most_scans = 500;

struct JpegInput {
    jpeg_decompress_struct decoder = {};
    jpeg_error_mgr errors = {};
    jpeg_progress_mgr progress = {};
    std::jmp_buf escape = {};
    std::optional<Error> error;

    // Sound: libjpeg hands back the client_data that it was given.
    static JpegInput& of(j_common_ptr jpeg) noexcept {
        return *static_cast<JpegInput*>(jpeg->client_data);
    }
};

Error jpeg_error(j_common_ptr jpeg) noexcept {
    char message[JMSG_LENGTH_MAX] = {};
    jpeg->err->format_message(jpeg, message);
    switch (jpeg->err->msg_code) {
    case JWRN_JPEG_EOF:
        return truncated();
    case JERR_OUT_OF_MEMORY:
        return out_of_memory();
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_CONVERSION_NOTIMPL:
        return Error::join(ErrorCode::unsupported, {"the JPEG is unsupported: ", message});
    default:
        return malformed({"the JPEG is damaged: ", message});
    }
}

[[noreturn]] void on_jpeg_error(j_common_ptr jpeg) {
    JpegInput::of(jpeg).error = jpeg_error(jpeg);
    std::longjmp(JpegInput::of(jpeg).escape, 1);
}

void on_jpeg_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    // Cameras and old encoders cause these, and every pixel is there.
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) on_jpeg_error(jpeg);
}

void on_jpeg_progress(j_common_ptr jpeg) {
    JpegInput& input = JpegInput::of(jpeg);
    if (input.decoder.input_scan_number <= most_scans) return;
    input.error = Error{ErrorCode::out_of_capacity, "the JPEG has more than 500 scans"};
    std::longjmp(input.escape, 1);
}

bool read_jpeg_header(JpegInput& input, std::string_view bytes) {
    if (setjmp(input.escape) != 0) return false;
    jpeg_create_decompress(&input.decoder);
    input.decoder.progress = &input.progress;
    // Sound: any object may be read as unsigned char.
    jpeg_mem_src(&input.decoder, reinterpret_cast<const unsigned char*>(bytes.data()),
                 static_cast<unsigned>(bytes.size()));
    jpeg_read_header(&input.decoder, TRUE);
    return true;
}

/// Spreads a row of RGB to RGBA, in place.
void add_alpha(std::uint8_t* row, std::size_t width) noexcept {
    for (std::size_t x = width; x-- != 0;) {
        row[(4 * x) + 3] = 0xFF;
        for (std::size_t i = 3; i-- != 0;) row[(4 * x) + i] = row[(3 * x) + i];
    }
}

/// Turns a row of CMYK into RGBA. As Photoshop writes them, 255 is no ink.
void remove_inks(std::uint8_t* row, std::size_t width) noexcept {
    for (std::uint8_t* pixel = row; pixel != row + (4 * width); pixel += 4) {
        for (std::size_t i = 0; i < 3; ++i)
            pixel[i] = static_cast<std::uint8_t>(((pixel[i] * pixel[3]) + 127) / 255);
        pixel[3] = 0xFF;
    }
}

bool read_jpeg_pixels(JpegInput& input, ontic::Image& image) {
    if (setjmp(input.escape) != 0) return false;
    jpeg_decompress_struct& decoder = input.decoder;
    const bool inks = decoder.out_color_space == JCS_CMYK;
    if (!inks) decoder.out_color_space = JCS_RGB;
    jpeg_start_decompress(&decoder);
    while (decoder.output_scanline < image.height) {
        JSAMPROW row = &image.pixels[std::size_t{4} * image.width * decoder.output_scanline];
        jpeg_read_scanlines(&decoder, &row, 1);
        (inks ? remove_inks : add_alpha)(row, image.width);
    }
    jpeg_finish_decompress(&decoder);
    return true;
}

} // namespace

Result<ontic::Image> read_jpeg(std::string_view bytes, Budget& budget, ImageRead wanted) {
    if (bytes.size() > std::numeric_limits<unsigned>::max())
        return Error{ErrorCode::out_of_capacity, "a JPEG can't be larger than 4 GiB"};
    JpegInput input;
    input.decoder.err = jpeg_std_error(&input.errors);
    input.decoder.client_data = &input;
    input.errors.error_exit = on_jpeg_error;
    input.errors.emit_message = on_jpeg_message;
    input.progress.progress_monitor = on_jpeg_progress;
    const Guard destroy{[&] { jpeg_destroy_decompress(&input.decoder); }};
    if (!read_jpeg_header(input, bytes)) return *input.error;

    ontic::Image image{input.decoder.image_width, input.decoder.image_height, {}};
    const std::uint64_t pixels = std::uint64_t{image.width} * image.height;
    if (Result<void> room = budget.spend(pixels, 4); !room) return std::move(room).error();
    if (wanted == ImageRead::size) return image;
    image.pixels.resize(static_cast<std::size_t>(pixels * 4));
    if (!read_jpeg_pixels(input, image)) return *input.error;
    return image;
}

} // namespace ontic::detail
