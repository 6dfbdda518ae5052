#include "io/load/decoder.hpp"
#include "io/save/encoder.hpp"
#include "support.hpp"
#include "type/twins.hpp"

namespace built_types_test {

namespace io = ontic::detail::io;

TEST(BuiltTypes, AreSavedAndLoadedAsTheirTwinsAre) {
    twins::Book book = {3, "Runes", {{}, {}}, "Ann", {true, false}, {"a", "b"}};
    book.spells[1] = {false, 2, twins::School::dark, twins::Spot{}, ontic::Entity::from_bits(5), 9};
    io::NodeBuilder nodes;
    io::Encoder encoder{nodes, {}};
    const io::Node saved = encoder.encode(ontic::type_of<twins::Book>(), &book).value();

    const ontic::SharedType type = twins::built_book();
    io::Document none;
    io::Decoder decoder{none, {}, {}, {}};
    const io::Layer layer = {&saved, 0};
    ontic::detail::ValueBuffer loaded;
    ASSERT_TRUE(decoder.make(*type, loaded, {&layer, 1})) << decoder.error();
    EXPECT_TRUE(io::identical(encoder.encode(*type, loaded.get()).value(), saved));
}

} // namespace built_types_test
