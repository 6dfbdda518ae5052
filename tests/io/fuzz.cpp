// For libFuzzer, and both loaders: the first bytes choose between them. A binary input's size and
// checksum are put right first, or hardly any would get past them.

#include "everything.hpp"
#include "game.hpp"
#include "io/binary/binary.hpp"
#include "io/binary/binary_frame.hpp"
#include "io/json/json.hpp"

#include <ontic/io.hpp>

#include <algorithm>

namespace {

namespace io = ontic::detail::io;

constexpr auto schema =
    ontic::schema<saves::Player, saves::Monster, saves::Frozen, saves::Gravity,
                  ontic::Resource<saves::Score>, everything::Thing, everything::Tag,
                  everything::Wind, ontic::Resource<everything::Clock>, ontic::Parent>();
constexpr ontic::SaveLimits limits = {.entities = 200, .expansion = 20'000};

void expect_hash(std::span<const std::byte> bytes, std::uint64_t hash) {
    ontic::World world;
    const ontic::Result<ontic::LoadReport> report = ontic::load(world, schema, bytes);
    ONTIC_CHECK(report, report.error().message().c_str());
    const bool joined = std::ranges::any_of(report->notes(), [](const ontic::LoadNote& note) {
        return note.message.find("different pools") != std::string::npos;
    });
    ONTIC_CHECK(joined || ontic::hash(world, schema) == hash, "the state has changed on the way");
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const io::Bytes given = std::as_bytes(std::span{data, size});
    std::vector<std::byte> bytes{given.begin(), given.end()};
    if (io::looks_binary(bytes) && size >= io::header_size + io::checksum_size) io::seal(bytes);

    ontic::World world;
    const ontic::Result<ontic::LoadReport> report =
        ontic::load(world, schema, bytes, {.limits = limits});
    ONTIC_CHECK(ontic::detail::storage_of(world).validate().empty(), "the World is unsound");
    if (!report) {
        ONTIC_CHECK(report.error().message().starts_with("<memory>:"), "an error has no place");
        ONTIC_CHECK(world.size() == 0 &&
                        ontic::hash(world, schema) == ontic::hash(ontic::World{}, schema),
                    "a failed load has left something");
        return 0;
    }
    const std::uint64_t hash = ontic::hash(world, schema);
    for (const ontic::SaveFormat format : {ontic::SaveFormat::json, ontic::SaveFormat::binary}) {
        std::vector<std::byte> again;
        const ontic::Result<void> saved = ontic::save(world, schema, again, {.format = format});
        if (!saved && saved.error().message().find("too deep") != std::string::npos) break;
        ONTIC_CHECK(saved, saved.error().message().c_str());
        expect_hash(again, hash);
    }
    const io::DocumentPointer document =
        io::read_document(io::Bytes{bytes}, "file", limits).value();
    if (document->format == ontic::SaveFormat::json) expect_hash(io::write_binary(*document), hash);
    ontic::spawn_prefab(world, *report, "guard");
    return 0;
}
