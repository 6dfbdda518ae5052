#include "decoding.hpp"

#include <sndfile.h>

#include <algorithm>
#include <vector>

namespace {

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

TEST_F(Media, SaysWhatAMistypedFileIs) {
    EXPECT_EQ(fault<Image>(sample::wav(1)), "the file is not PNG but WAV");
    EXPECT_EQ(fault<Audio>(png(2, 1, PNG_FORMAT_RGBA, rgba.data())),
              "the file is not WAV or Ogg but PNG");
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
    mutate<Audio>(ogg(500), [](const Audio& audio) { EXPECT_EQ(audio.frames(), 500U); });
    mutate<Image>(png(2, 1, PNG_FORMAT_RGBA, rgba.data()),
                  [&](const Image& image) { EXPECT_EQ(image.pixels, rgba); });
}

TEST_F(Media, HoldsToTheSizeLimit) {
    const char* limit = "more than the size limit of 1048576 bytes";
    const Bytes black(std::size_t{512} * 513);
    EXPECT_EQ(fault<Image>(png(512, 512, PNG_FORMAT_GRAY, black.data())), "");
    EXPECT_MENTIONS(fault<Image>(png(512, 513, PNG_FORMAT_GRAY, black.data())), limit);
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

} // namespace
