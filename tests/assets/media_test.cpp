#include "decoding.hpp"

#include <sndfile.h>

#include <algorithm>
#include <vector>

namespace media_test {

using namespace test;
using ontic::Audio;
using ontic::Image;
using Bytes = std::vector<std::uint8_t>;

struct Media : Decoding {
    /// A stereo tone whose right channel is silent.
    std::string ogg(std::size_t frames) {
        std::vector<float> samples(2 * frames);
        for (std::size_t i = 0; i < frames; ++i)
            samples[2 * i] = std::sin(static_cast<float>(i) / 8) / 2;
        SF_INFO info = {0, 22050, 2, SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0, 0};
        const std::filesystem::path path = folder.path / "made.ogg";
        SNDFILE* file = sf_open(path.string().c_str(), SFM_WRITE, &info);
        EXPECT_GT(sf_write_float(file, samples.data(), std::ssize(samples)), 0);
        sf_close(file);
        return contents_of(path);
    }

    const Bytes rgba = {1, 2, 3, 4, 50, 60, 70, 80};
};

TEST_F(Media, DecodesWavAndOgg) {
    const auto wav = decode<Audio>(sample::wav(4000)).value();
    EXPECT_EQ(wav->channels, 1U);
    EXPECT_EQ(wav->seconds(), 0.5);
    EXPECT_EQ(wav->samples[0], 0.5F);
    EXPECT_EQ((*decode<Audio>(sample::wav(4000)))->sample_rate, 8000U);

    ogg(5000);
    const auto tone = load<Audio>(loader, "made.ogg").value();
    ASSERT_EQ(tone->frames(), 5000U);
    EXPECT_EQ(tone->sample_rate, 22050U);
    EXPECT_NEAR(tone->samples[2000], std::sin(1000.F / 8) / 2, 0.05);
    EXPECT_NEAR(tone->samples[2001], 0, 0.05);
}

TEST_F(Media, GivesEveryPngAsRgbaWithoutGamma) {
    const auto pixels = [&](const std::string& bytes) {
        return decode<Image>(bytes).value()->pixels;
    };
    const std::uint8_t indices[] = {1, 0};
    const std::uint16_t deep[] = {0x8080, 0x1010};
    EXPECT_EQ(pixels(png(2, 1, PNG_FORMAT_RGBA, rgba.data())), rgba);
    EXPECT_EQ(pixels(png(1, 2, PNG_FORMAT_RGB, rgba.data())),
              (Bytes{1, 2, 3, 255, 4, 50, 60, 255}));
    EXPECT_EQ(pixels(png(1, 1, PNG_FORMAT_GA, rgba.data())), (Bytes{1, 1, 1, 2}));
    EXPECT_EQ(pixels(png(2, 1, PNG_FORMAT_RGBA_COLORMAP, indices, rgba.data())),
              (Bytes{50, 60, 70, 80, 1, 2, 3, 4}));
    EXPECT_EQ(pixels(png(2, 1, PNG_FORMAT_LINEAR_Y, deep)),
              (Bytes{128, 128, 128, 255, 16, 16, 16, 255}));
}

TEST_F(Media, GivesEveryJpegAsRgba) {
    const auto expect_colors = [&](const std::string& bytes, const Bytes& top,
                                   const Bytes& bottom) {
        const auto image = decode<Image>(bytes).value();
        ASSERT_EQ(image->width, 5U);
        ASSERT_EQ(image->height, 32U);
        ASSERT_EQ(image->pixels.size(), 5U * 32 * 4);
        for (std::size_t i = 0; i < 20; ++i) {
            EXPECT_NEAR(image->pixels[i], top[i % 4], 2);
            EXPECT_NEAR(image->pixels[(std::size_t{31} * 20) + i], bottom[i % 4], 2);
        }
    };
    const Bytes red = {200, 30, 60, 255};
    const Bytes blue = {10, 90, 250, 255};
    for (const bool progressive : {false, true})
        expect_colors(jpeg(5, 32, JCS_RGB, {200, 30, 60}, {10, 90, 250}, progressive), red, blue);
    expect_colors(jpeg(5, 32, JCS_GRAYSCALE, {40}, {220}), {40, 40, 40, 255}, {220, 220, 220, 255});
    expect_colors(jpeg(5, 32, JCS_CMYK, red, {200, 100, 50, 128}), red, {100, 50, 25, 255});

    std::string padded = jpeg(5, 32, JCS_RGB, {200, 30, 60}, {10, 90, 250}) + "a trailer";
    expect_colors(padded.insert(padded.find("\xFF\xDB"), 3, '\0'), red, blue);
}

TEST_F(Media, RefusesAJpegThatLacksPixels) {
    for (const bool progressive : {false, true})
        expect_every_prefix_to_fail<Image>(
            jpeg(32, 32, JCS_RGB, {1, 2, 3}, {9, 8, 7}, progressive));
    std::string bytes = jpeg(64, 64, JCS_RGB, {200, 30, 60}, {10, 90, 250});
    EXPECT_EQ(fault<Image>(bytes.substr(0, bytes.size() - 20)), "the file is truncated");
    EXPECT_MENTIONS(fault<Image>(std::string{bytes}.erase(bytes.size() - 22, 20)), "damaged");
    bytes[bytes.find("\xFF\xC0") + 4] = 12; // bits a sample
    EXPECT_EQ(decode<Image>(bytes).error().code(), ontic::ErrorCode::unsupported);
}

TEST_F(Media, SaysWhatAMistypedFileIs) {
    EXPECT_EQ(fault<Image>(sample::wav(1)), "the file is not PNG or JPEG but WAV");
    EXPECT_EQ(fault<Audio>(png(2, 1, PNG_FORMAT_RGBA, rgba.data())),
              "the file is not a sound but PNG");
    EXPECT_EQ(fault<Audio>("some notes about the music"), "the file is not a sound");
    EXPECT_EQ(fault<ontic::Model>("version https://git-lfs.github.com/spec/v1\n"),
              "the file is not glTF or GLB but a Git LFS pointer");
    EXPECT_EQ(fault<ontic::Model>(ogg(10)), "the file is not glTF or GLB but Ogg");
    EXPECT_EQ(fault<Image>(""), "the file is empty");
    EXPECT_EQ(decode<Image>("text").error().code(), ontic::ErrorCode::bad_format);
}

TEST_F(Media, RefusesEveryTruncation) {
    expect_every_prefix_to_fail<Audio>(sample::wav(20));
    expect_every_prefix_to_fail<Image>(png(2, 1, PNG_FORMAT_RGBA, rgba.data()));
    const std::string bytes = ogg(60000);
    expect_every_prefix_to_fail<Audio>(bytes, 37);
    EXPECT_EQ(fault<Audio>(bytes.substr(0, bytes.rfind("OggS"))), "the file is truncated");
}

TEST_F(Media, SurvivesMutation) {
    mutate<Audio>(sample::wav(20), [](const Audio& audio) {
        EXPECT_EQ(audio.samples.size(), audio.frames() * audio.channels);
    });
    mutate<Image>(jpeg(8, 8, JCS_RGB, {1, 2, 3}, {9, 8, 7}), [](const Image& image) {
        EXPECT_EQ(image.pixels.size(), std::size_t{4} * image.width * image.height);
    });
    mutate<Audio>(ogg(500), [](const Audio& audio) { EXPECT_EQ(audio.frames(), 500U); });
    mutate<Image>(png(2, 1, PNG_FORMAT_RGBA, rgba.data()),
                  [&](const Image& image) { EXPECT_EQ(image.pixels, rgba); });
}

TEST_F(Media, HoldsToTheSizeLimit) {
    const char* limit = "more than the size limit of 1048576 bytes";
    const Bytes black(std::size_t{512} * 513);
    EXPECT_EQ(fault<Image>(png(512, 512, PNG_FORMAT_GRAY, black.data())), "");
    EXPECT_MENTIONS(fault<Image>(png(512, 513, PNG_FORMAT_GRAY, black.data())), limit);
    EXPECT_MENTIONS(fault<Image>(jpeg(512, 513, JCS_GRAYSCALE, {0}, {0})), limit);
    EXPECT_MENTIONS(fault<Audio>(sample::wav(262145)), limit);
    EXPECT_MENTIONS(fault<Audio>(ogg(131073)), limit);
    EXPECT_MENTIONS(fault<Audio>(std::string(1048577, 'x')), limit);
}

TEST_F(Media, TheRealGuitar) {
    if (real_assets().empty()) GTEST_SKIP() << "set ONTIC_ASSETS to the folder with guitar.ogg";
    ontic::FileLoader files{real_assets()};
    const auto guitar = load<Audio>(files, "guitar.ogg").value();
    EXPECT_EQ(guitar->sample_rate, 192000U);
    EXPECT_EQ(guitar->channels, 2U);
    EXPECT_GT(*std::max_element(guitar->samples.begin(), guitar->samples.end()), 0.01F);
    EXPECT_EQ(fault<Audio>(contents_of(real_assets() / "guitar.ogg").substr(0, 100000)),
              "the file is truncated");
}

} // namespace media_test
