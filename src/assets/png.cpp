#include "bytes.hpp"
#include "image.hpp"

#include <ontic/core/detail/guard.hpp>

#include <png.h>

#include <csetjmp>
#include <cstring>
#include <optional>

// libpng reports an error by a long jump, so no function that it may leave has a local with a
// destructor. Its simplified interface has no jumps, but applies gamma, which ruins a normal map.

namespace ontic::detail {

namespace {

struct PngInput {
    std::string_view rest;
    std::optional<Error> error;
};

// Sound, in both: libpng hands back the PngInput that it was given.
void on_error(png_structp png, png_const_charp message) {
    auto& input = *static_cast<PngInput*>(png_get_error_ptr(png));
    if (!input.error) input.error = malformed({"the PNG is damaged: ", message});
    png_longjmp(png, 1);
}

void on_read(png_structp png, png_bytep out, std::size_t size) {
    auto& input = *static_cast<PngInput*>(png_get_io_ptr(png));
    if (size > input.rest.size()) {
        input.error = truncated();
        png_longjmp(png, 1);
    }
    std::memcpy(out, input.rest.data(), size);
    input.rest.remove_prefix(size);
}

bool read_header(png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    // Skips all but the pixels, palette and transparency, since text and profiles inflate too.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    return true;
}

bool read_pixels(png_structp png, png_infop info, ontic::Image& image) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const std::size_t stride = std::size_t{image.width} * 4;
    if (png_get_rowbytes(png, info) != stride) png_error(png, "its rows don't convert to RGBA");
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t row = 0; row < image.height; ++row)
            png_read_row(png, image.pixels.data() + (row * stride), nullptr);
    }
    png_read_end(png, nullptr);
    return true;
}

} // namespace

Result<ontic::Image> read_png(std::string_view bytes, Budget& budget, ImageRead wanted) {
    PngInput input{bytes, {}};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, on_error,
                                             [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    const Guard destroy{[&] { png_destroy_read_struct(&png, &info, nullptr); }};
    if (info == nullptr) return out_of_memory();
    png_set_read_fn(png, &input, on_read);
    if (!read_header(png, info)) return *input.error;

    ontic::Image image{png_get_image_width(png, info), png_get_image_height(png, info), {}};
    const std::uint64_t pixels = std::uint64_t{image.width} * image.height;
    if (Result<void> room = budget.spend(pixels, 4); !room) return std::move(room).error();
    if (wanted == ImageRead::size) return image;
    image.pixels.resize(static_cast<std::size_t>(pixels * 4));
    if (!read_pixels(png, info, image)) return *input.error;
    return image;
}

} // namespace ontic::detail
