#pragma once

#include <character/sample_files.hpp>
#include <ontic/assets/file_loader.hpp>

#include <gtest/gtest.h>
#include <png.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <jpeglib.h> // after <cstdio>

namespace test {

/// Decodes files through a FileLoader with a limit of 1 MiB.
struct Decoding : ::testing::Test {
    template <class T>
    static ontic::Result<ontic::Asset<T>> load(ontic::FileLoader& files, std::string_view path) {
        ontic::Asset<T> asset = ontic::load_asset<T>(files, path);
        files.wait();
        if (asset.ready()) return asset;
        return asset.error().value();
    }

    template <class T>
    ontic::Result<ontic::Asset<T>> decode(std::string_view bytes) {
        std::filesystem::remove(folder.path / "in/file.glb");
        folder.write("in/file.glb", bytes);
        return load<T>(loader, "in/file.glb");
    }

    /// Empty if it loads.
    template <class T>
    std::string fault(std::string_view bytes) {
        const auto decoded = decode<T>(bytes);
        return decoded ? std::string{} : decoded.error().message();
    }

    template <class T>
    void expect_every_prefix_to_fail(const std::string& bytes, std::size_t step = 1) {
        ASSERT_EQ(fault<T>(bytes), "");
        for (std::size_t cut = 1; cut <= bytes.size(); cut += step)
            ASSERT_NE(fault<T>(bytes.substr(0, bytes.size() - cut)), "") << cut << " bytes short";
    }

    /// Calls `check` with each mutant that loads. ONTIC_MUTANTS sets how many there are.
    template <class T, class Check>
    void mutate(const std::string& bytes, Check check) {
        const char* given = std::getenv("ONTIC_MUTANTS");
        const long mutants = given != nullptr ? std::strtol(given, nullptr, 10) : 300;
        std::mt19937 random{7};
        long refused = 0;
        for (long i = 0; i < mutants; ++i) {
            std::string mutant = bytes;
            for (auto changes = 1 + (random() % 3); changes != 0; --changes) {
                std::size_t at = random() % mutant.size();
                // Changing a digit keeps JSON well-formed, and so gets further.
                const std::size_t digit =
                    i % 4 != 0 ? mutant.find_first_of("0123456789", at) : mutant.npos;
                const bool numeric = digit != mutant.npos && bytes.starts_with("glTF");
                mutant[numeric ? digit : at] =
                    static_cast<char>(numeric ? '0' + (random() % 10) : random());
            }
            if (const auto decoded = decode<T>(mutant)) {
                check(**decoded);
            } else {
                ++refused;
                EXPECT_NE(decoded.error().code(), ontic::ErrorCode::exception) << decoded.error();
            }
        }
        EXPECT_GT(refused, 0);
    }

    sample::Folder folder;
    ontic::FileLoader loader{folder.path,
                             {.threads = 1, .size_limit = 1U << 20U, .watch_interval = {}}};
};

/// The folder with fox.glb, alien.glb and guitar.ogg, or else an empty path.
inline std::filesystem::path real_assets() {
    const char* given = std::getenv("ONTIC_ASSETS");
    const std::filesystem::path folder =
        given != nullptr ? given : TEST_SOURCE_DIR "/../../../shared/data/assets";
    return std::filesystem::exists(folder) ? folder : std::filesystem::path{};
}

inline std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream{path, std::ios::binary}.rdbuf();
    return bytes.str();
}

inline std::string png(std::uint32_t width, std::uint32_t height, std::uint32_t format,
                       const void* pixels, const void* palette = nullptr) {
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    image.width = width;
    image.height = height;
    image.format = format;
    image.colormap_entries = palette != nullptr ? 2 : 0;
    png_alloc_size_t size = 1U << 20U;
    std::string bytes(size, '\0');
    EXPECT_NE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, palette), 0);
    bytes.resize(size);
    return bytes;
}

/// A picture whose top half has the colour `top`, and is otherwise `bottom`.
inline std::string jpeg(std::uint32_t width, std::uint32_t height, J_COLOR_SPACE space,
                        const std::vector<std::uint8_t>& top,
                        const std::vector<std::uint8_t>& bottom, bool progressive = false) {
    jpeg_error_mgr errors = {};
    jpeg_compress_struct encoder = {};
    encoder.err = jpeg_std_error(&errors);
    jpeg_create_compress(&encoder);
    std::vector<unsigned char> bytes(1U << 16U);
    unsigned char* start = bytes.data();
    unsigned long size = bytes.size();
    jpeg_mem_dest(&encoder, &start, &size);
    encoder.image_width = width;
    encoder.image_height = height;
    encoder.input_components = static_cast<int>(top.size());
    encoder.in_color_space = space;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    if (progressive) jpeg_simple_progression(&encoder);
    jpeg_start_compress(&encoder, TRUE);
    std::vector<std::uint8_t> row(width * top.size());
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::size_t i = 0; i < row.size(); ++i)
            row[i] = (y < height / 2 ? top : bottom)[i % top.size()];
        JSAMPROW rows = row.data();
        jpeg_write_scanlines(&encoder, &rows, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return {start, start + size};
}

} // namespace test

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
