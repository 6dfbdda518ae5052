#include "decoding.hpp"

#include <ontic/core/detail/guard.hpp>

#include <sndfile.h>

#include <algorithm>
#include <vector>

namespace sound_test {

using namespace test;
using ontic::Audio;
using Samples = std::vector<float>;

constexpr int vorbis = SF_FORMAT_OGG | SF_FORMAT_VORBIS;
constexpr int opus = SF_FORMAT_OGG | SF_FORMAT_OPUS;
constexpr int flac = SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
constexpr int mp3 = 0x230082; // libsndfile has it from 1.1 on
const std::string id3v1 = std::string{"TAGOggS, the song"}.append(111, '\0');
const std::string id3v2 = std::string{"ID3\3\0\0\0\0\1\2", 10}.append(130, '\0');

struct Sound : Decoding {
    /// Noise that grows louder. Empty if libsndfile can't write it.
    std::string encode(int format, std::size_t frames = 6000, int channels = 1, int rate = 8000) {
        SF_INFO info = {0, rate, channels, format, 0, 0};
        SNDFILE* file = sf_open(made.string().c_str(), SFM_WRITE, &info);
        if (file == nullptr) return {};
        Samples noise(frames * static_cast<std::size_t>(channels));
        for (std::size_t i = 0; i < noise.size(); ++i)
            noise[i] = std::sin(static_cast<float>(i * i % 1009)) * static_cast<float>(i) /
                       static_cast<float>(2 * noise.size());
        const bool written = sf_write_float(file, noise.data(), std::ssize(noise)) > 0;
        sf_close(file);
        return written ? contents_of(made) : "";
    }

    /// What libsndfile by itself reads from the last file that was encoded.
    Samples reference() {
        SF_INFO info = {};
        SNDFILE* file = sf_open(made.string().c_str(), SFM_READ, &info);
        if (file == nullptr) return {};
        Samples all(static_cast<std::size_t>(info.frames * info.channels));
        all.resize(static_cast<std::size_t>(sf_read_float(file, all.data(), std::ssize(all))));
        sf_close(file);
        return all;
    }

    Samples samples(const std::string& bytes) {
        const auto audio = decode<Audio>(bytes);
        EXPECT_TRUE(audio) << audio.error();
        return audio ? (*audio)->samples : Samples{};
    }

    static Samples joined(Samples first, const Samples& second) {
        first.insert(first.end(), second.begin(), second.end());
        return first;
    }

    std::filesystem::path made = folder.path / "made";
};

template <class Visit>
void for_each_format(int count_command, int command, Visit visit) {
    int count = 0;
    sf_command(nullptr, count_command, &count, sizeof count);
    for (int i = 0; i < count; ++i) {
        SF_FORMAT_INFO format = {i, nullptr, nullptr};
        sf_command(nullptr, command, &format, sizeof format);
        visit(format);
    }
}

TEST_F(Sound, EveryFormatOfLibsndfileLoadsWholeOrNotAtAll) {
    int tried = 0;
    for_each_format(
        SFC_GET_FORMAT_MAJOR_COUNT, SFC_GET_FORMAT_MAJOR, [&](SF_FORMAT_INFO container) {
            // The first has no header, and the second has it in another file.
            if (container.format == SF_FORMAT_RAW || container.format == SF_FORMAT_SD2) return;
            // These don't state their length. Nor does an XI, as libsndfile writes it.
            const bool endless =
                container.format == SF_FORMAT_IRCAM || container.format == SF_FORMAT_PAF ||
                container.format == SF_FORMAT_PVF || container.format == SF_FORMAT_XI;
            for_each_format(SFC_GET_FORMAT_SUBTYPE_COUNT, SFC_GET_FORMAT_SUBTYPE, [&](auto codec) {
                for (const int order : {SF_ENDIAN_FILE, SF_ENDIAN_LITTLE, SF_ENDIAN_BIG}) {
                    const std::string bytes =
                        encode(container.format | codec.format | order, 1200, 1 + (order != 0));
                    const Samples expected = bytes.empty() ? Samples{} : reference();
                    if (expected.empty()) continue;
                    SCOPED_TRACE(std::string{container.name} + ", " + codec.name);
                    ++tried;
                    EXPECT_TRUE(samples(bytes) == expected);
                    if (endless) continue;
                    for (const std::size_t kept : {bytes.size() / 2, bytes.size() - 10})
                        EXPECT_NE(fault<Audio>(bytes.substr(0, kept)), "") << kept;
                }
            });
        });
    EXPECT_GT(tried, 150);
}

TEST_F(Sound, AChainedOggGivesAllItsParts) {
    const std::string first = encode(vorbis, 5000, 2);
    const Samples start = reference();
    const std::string second = encode(opus, 3000, 2);
    const Samples both = joined(start, reference());
    ASSERT_EQ(both.size(), 16000U);
    EXPECT_TRUE(samples(first + second) == both);
    EXPECT_TRUE(samples(first + id3v1 + id3v2 + second + id3v1) == both);
    EXPECT_TRUE(samples(first + first) == joined(start, start)); // with one serial number

    for (std::size_t kept = 1; kept < second.size(); kept += kept < 30 ? 1 : 97)
        EXPECT_EQ(fault<Audio>(first + second.substr(0, kept)), "the file is truncated") << kept;
    EXPECT_EQ(fault<Audio>(first.substr(0, first.rfind("OggS")) + second), "the file is truncated");
    EXPECT_MENTIONS(fault<Audio>(first + second.substr(1)), "lacks its first page");
    EXPECT_MENTIONS(fault<Audio>(first + encode(vorbis, 100, 1, 22050)),
                    "changes from 2 channels at 8000 Hz to 1 channel at 22050 Hz");
    const std::string half = encode(vorbis, 140000);
    EXPECT_EQ(fault<Audio>(half), "");
    EXPECT_MENTIONS(fault<Audio>(half + half), "size limit");

    const std::size_t page = first.find("OggS", 1);
    EXPECT_MENTIONS(fault<Audio>(first.substr(0, page) + second + first.substr(page)),
                    "several sound tracks");
}

TEST_F(Sound, SoDoFlacsThatWereJoined) {
    const std::string first = encode(flac, 5000, 2);
    const Samples start = reference();
    const std::string second = encode(flac, 3000, 2);
    const Samples both = joined(start, reference());
    ASSERT_EQ(both.size(), 16000U);
    EXPECT_TRUE(samples(first + second) == both);
    EXPECT_TRUE(samples(id3v2 + first + id3v1 + id3v2 + second + id3v1) == both);
    EXPECT_TRUE(samples(std::string{first}.replace(22, 4, 4, '\0') + second) == both);
    EXPECT_NE(fault<Audio>(first + second.substr(0, second.size() / 2)), "");
    EXPECT_NE(fault<Audio>(first.substr(0, first.size() / 2) + second), "");
    EXPECT_MENTIONS(fault<Audio>(first + encode(flac)), "changes from 2 channels");

    // An application's block that holds the start of a FLAC.
    const std::string block = std::string{"\2\0\0\x2E", 4} + "test" + second.substr(0, 42);
    EXPECT_TRUE(samples(std::string{first}.insert(42, block)) == start);
}

TEST_F(Sound, OtherFilesThatWereJoinedAreRefused) {
    for (const int container : {SF_FORMAT_WAV, SF_FORMAT_RF64, SF_FORMAT_W64, SF_FORMAT_AIFF,
                                SF_FORMAT_CAF, SF_FORMAT_AU}) {
        for (const std::size_t frames : {100U, 101U}) {
            const std::string bytes = encode(container | SF_FORMAT_PCM_24, frames);
            EXPECT_EQ(fault<Audio>(bytes), "") << container;
            EXPECT_MENTIONS(fault<Audio>(bytes + bytes), "several sound files")
                << container << ' ' << frames;
        }
    }
    const std::string tagged = sample::wav(10) + "JUNK" + sample::little_endian(4) + "RIFF";
    EXPECT_EQ(fault<Audio>(tagged), "");
    EXPECT_MENTIONS(fault<Audio>(tagged + tagged), "several sound files");
}

TEST_F(Sound, AnOggsChannelsComeInTheOrderOfAWav) {
    // Left, right, centre, LFE (e), back (a, b, or m for one in the middle) and sides (s, t).
    // The last has too many channels for a defined order.
    const std::string_view orders[][2] = {{"lr", "lr"},
                                          {"lcr", "lrc"},
                                          {"lrab", "lrab"},
                                          {"lcrab", "lrcab"},
                                          {"lcrabe", "lrceab"},
                                          {"lcrstme", "lrcemst"},
                                          {"lcrstabe", "lrceabst"},
                                          {"123456789", "123456789"}};
    for (const int format : {vorbis, opus}) {
        for (const auto& [stored, wanted] : orders) {
            const std::string bytes = encode(format, 500, static_cast<int>(stored.size()));
            const Samples decoded = reference();
            ASSERT_EQ(decoded.size(), 500 * stored.size()) << stored;
            Samples expected;
            for (std::size_t frame = 0; frame < decoded.size(); frame += stored.size()) {
                for (const char speaker : wanted)
                    expected.push_back(decoded[frame + stored.find(speaker)]);
            }
            EXPECT_TRUE(samples(bytes + bytes) == joined(expected, expected)) << stored;
        }
    }
}

TEST_F(Sound, TagsChangeNothing) {
    for (const int format : {vorbis, opus, flac, mp3, SF_FORMAT_WAV | SF_FORMAT_PCM_16}) {
        const std::string bytes = encode(format);
        if (bytes.empty() && format == mp3) continue;
        const Samples expected = reference();
        EXPECT_TRUE(samples(bytes + id3v1) == expected) << format;
        EXPECT_TRUE(samples(id3v2 + bytes) == expected) << format;
        EXPECT_TRUE(samples(std::string{bytes}.append("APETAGEX").append(900, '\1')) == expected)
            << format;
    }
}

TEST_F(Sound, APipedWavRunsToTheEndOfTheFile) {
    const Samples expected = samples(sample::wav(300));
    for (const std::size_t size :
         {0x7FFFF000U, 0x7FFFEFFCU, 0x7FFF0000U, 0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU, 0U}) {
        std::string bytes = sample::wav(300);
        bytes.replace(4, 4, sample::little_endian(size + 36));
        bytes.replace(40, 4, sample::little_endian(size));
        EXPECT_TRUE(samples(bytes) == expected) << size;
        EXPECT_TRUE(samples(bytes + id3v1) == expected) << size;
        bytes.pop_back();
        EXPECT_EQ(fault<Audio>(bytes), "the file is truncated") << size;
    }
    EXPECT_EQ(fault<Audio>(sample::wav(300).replace(40, 4, sample::little_endian(0x70000000))),
              "the file is truncated");
    EXPECT_MENTIONS(
        fault<Audio>(sample::wav(262145).replace(40, 4, sample::little_endian(0x7FFFF000))),
        "size limit");
    EXPECT_EQ(
        decode<Audio>(sample::wav(0) + "JUNK" + sample::little_endian(2) + "ab").value()->frames(),
        0U);
}

TEST_F(Sound, SoDoOtherFormatsThatWerePiped) {
    struct Case {
        int container;
        std::string_view mark;
        std::size_t offset; ///< Of the size, from the mark.
        std::string size;
    };
    const Case cases[] = {{SF_FORMAT_AIFF, "SSND", 4, {"\x7F\0\0\x08", 4}},
                          {SF_FORMAT_AIFF, "SSND", 4, std::string(4, '\0')},
                          {SF_FORMAT_AU, ".snd", 8, std::string(4, '\xFF')},
                          {SF_FORMAT_CAF, "data", 4, std::string(8, '\xFF')},
                          {SF_FORMAT_W64, "data", 16, std::string(7, '\xFF') + '\x7F'},
                          {SF_FORMAT_RF64, "ds64", 8, std::string(24, '\0')},
                          {SF_FORMAT_FLAC, "fLaC", 22, std::string(4, '\0')}};
    for (const auto& [container, mark, offset, size] : cases) {
        std::string bytes = encode(container | SF_FORMAT_PCM_16);
        bytes.replace(bytes.find(mark) + offset, size.size(), size);
        EXPECT_TRUE(samples(bytes) == reference()) << mark;
    }
    for (const int container : {SF_FORMAT_CAF, SF_FORMAT_W64}) {
        // As SoX writes these: an empty file's header twice, the samples, and the header again.
        SF_INFO info = {0, 8000, 1, container | SF_FORMAT_PCM_16, 0, 0};
        sf_close(sf_open(made.string().c_str(), SFM_WRITE, &info));
        const std::string header = contents_of(made);
        const std::string data = encode(container | SF_FORMAT_PCM_16).substr(header.size());
        EXPECT_TRUE(samples(std::string{header}.append(header).append(data).append(header)) ==
                    reference());
    }
    std::string endless = encode(flac, 12000).replace(22, 4, 4, '\0');
    EXPECT_MENTIONS(fault<Audio>(endless.substr(0, endless.size() - 500)), "truncated");
    endless = encode(flac, 270000).replace(22, 4, 4, '\0');
    EXPECT_MENTIONS(fault<Audio>(endless), "size limit");
}

TEST_F(Sound, AnMp3GivesAllItsFrames) {
    const std::string bytes = encode(mp3, 40000, 1, 44100);
    if (bytes.empty()) GTEST_SKIP() << "this libsndfile has no MP3";
    const Samples one = reference();
    ASSERT_EQ(one.size(), 40000U);
    EXPECT_TRUE(samples(bytes + id3v1 + id3v2 + bytes) == joined(one, one));
    expect_every_prefix_to_fail<Audio>(bytes, 211);
    EXPECT_EQ(fault<Audio>(bytes + id3v2 + bytes.substr(0, 100)), "the file is truncated");

    // Without the frame that states the length, libsndfile would guess it from the bit rate.
    const std::string bare = bytes.substr(bytes.find("\xFF\xFB", 4));
    const std::size_t size = samples(bare).size();
    EXPECT_GT(size, 40000U);
    EXPECT_EQ(size % 1152, 0U);
    EXPECT_EQ(samples(bare + bare).size(), 2 * size);
    EXPECT_EQ(samples(bytes + bare).size(), 40000 + size);
    EXPECT_EQ(fault<Audio>(bare.substr(0, bare.size() - 1)), "the file is truncated");
    EXPECT_MENTIONS(fault<Audio>(std::string{bare}.insert(bare.size() / 2, "lost")), "damaged");
    EXPECT_MENTIONS(fault<Audio>(std::string{bare}.replace(2000, 2000, 2000, '\0')), "damaged");

    const auto ape_block = [](std::size_t flags) {
        return "APETAGEX" + sample::little_endian(2000) + sample::little_endian(32 + 14) +
               sample::little_endian(1) + sample::little_endian(flags) + std::string(8, '\0');
    };
    const std::string ape =
        ape_block(0xA0000000) + std::string{"\2\0\0\0\0\0\0\0TAG\0ab", 14} + ape_block(0x80000000);
    EXPECT_TRUE(samples(ape + bytes + ape + bytes) == joined(one, one));
    EXPECT_TRUE(samples(std::string(417, '\0') + bytes) == one);

    const auto in_wav = [](const std::string& frames) {
        std::string header = sample::wav(0);
        header[20] = 0x55; // the codec
        return header.replace(40, 4, sample::little_endian(frames.size())) + frames;
    };
    EXPECT_TRUE(samples(in_wav(bare)) == samples(bare));
    EXPECT_TRUE(samples(in_wav(bytes) + "JUNK" + sample::little_endian(0)) == one);
    EXPECT_EQ(fault<Audio>(in_wav(bytes).substr(0, bytes.size())), "the file is truncated");
    EXPECT_MENTIONS(fault<Audio>(in_wav("no frames here")), "no frames");
}

TEST_F(Sound, SoDoesOneWithAFreeBitRate) {
    if (encode(mp3).empty()) GTEST_SKIP() << "this libsndfile has no MP3";
    // Mono silence. The first frame is padded, so that an estimate from it is too short.
    const auto silence = [](std::size_t frames, std::size_t size) {
        std::string bytes = std::string{"\xFF\xFB\2\xC0"}.append(size - 3, '\0');
        while (--frames != 0) bytes.append("\xFF\xFB\0\xC0", 4).append(size - 4, '\0');
        return bytes;
    };
    const std::string bare = silence(70, 60);
    EXPECT_EQ(samples(bare).size(), 70U * 1152);
    EXPECT_EQ(samples(bare + id3v1 + silence(5, 2000)).size(), 75U * 1152);
    EXPECT_EQ(fault<Audio>(bare.substr(0, bare.size() - 1)), "the file is truncated");
    EXPECT_MENTIONS(fault<Audio>(std::string{bare}.insert(601, "lost")), "damaged");
    EXPECT_MENTIONS(fault<Audio>(silence(228, 60)), "size limit");

    const std::string stated = std::string{bare}.replace(21, 12, "Info\0\0\0\1\0\0\0\x45", 12);
    const std::size_t size = samples(stated).size();
    EXPECT_GT(size, 68U * 1152);
    EXPECT_EQ(samples(stated + stated).size(), 2 * size);
    EXPECT_MENTIONS(fault<Audio>(stated.substr(0, stated.size() - 60)), "truncated");
    mutate<Audio>(silence(4, 24), [](const Audio& audio) { EXPECT_NE(audio.channels, 0U); });
}

TEST_F(Sound, AResourceForkInTheWorkingDirectoryChangesNothing) {
    const std::string bytes = encode(mp3);
    const Samples expected = reference();
    folder.write("._", "what macOS keeps beside a file");
    const ontic::detail::Guard back{[before = std::filesystem::current_path()] {
        std::error_code ignored;
        std::filesystem::current_path(before, ignored);
    }};
    std::filesystem::current_path(folder.path);
    EXPECT_EQ(fault<Audio>("some notes about the music"), "the file is not a sound");
    EXPECT_EQ(fault<Audio>("RIFF1234AVI LIST"), "the file is not a sound");
    if (bytes.empty()) return;
    EXPECT_TRUE(samples(bytes) == expected);
}

TEST_F(Sound, SurvivesMutation) {
    for (const int container : {SF_FORMAT_AIFF, SF_FORMAT_W64, SF_FORMAT_RF64, SF_FORMAT_AU}) {
        mutate<Audio>(encode(container | SF_FORMAT_PCM_16, 8), [](const Audio& audio) {
            EXPECT_EQ(audio.samples.size(), audio.frames() * audio.channels);
        });
    }
}

} // namespace sound_test
