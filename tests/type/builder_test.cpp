#include "support/results.hpp"
#include "twins.hpp"
#include "type/compare.hpp"
#include "type/value_buffer.hpp"

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/type/detail/member_path.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <stdexcept>

namespace builder_test {

using namespace twins;
using ontic::SharedType;
using ontic::Type;
using ontic::type_of;
using ontic::detail::ValueBuffer;

std::uint64_t hash_of(const Type& type, const void* value) {
    return ontic::detail::ValueHasher{}.hash(type, value, 0);
}

void expect_twins(const Type& built, const Type& compiled) {
    EXPECT_EQ(built.name(), compiled.name());
    EXPECT_EQ(built.size(), compiled.size());
    EXPECT_EQ(built.alignment(), compiled.alignment());
    EXPECT_EQ(built.plain, compiled.plain);
    ASSERT_EQ(built.members().size(), compiled.members().size());
    for (std::size_t i = 0; i != built.members().size(); ++i)
        EXPECT_EQ(built.members()[i].offset, compiled.members()[i].offset) << i;
    EXPECT_EQ(hash_of(built, ValueBuffer::with_default(built).get()),
              hash_of(compiled, ValueBuffer::with_default(compiled).get()));
}

TEST(BuiltTypes, HaveTheLayoutAndTheDefaultsOfTheirTwins) {
    struct Tag {};
    expect_twins(*built_mana(), type_of<Mana>());
    expect_twins(*built_book(), type_of<Book>());
    expect_twins(*ontic::make_struct({"Tag"}).value(), type_of<Tag>());
    EXPECT_TRUE(built_mana()->plain);
}

TEST(BuiltTypes, AreCopiedMovedAndReachedByPath) {
    const SharedType type = built_book();
    const auto at = [&](const ValueBuffer& book, const char* text) {
        return ontic::detail::MemberPath::parse(*type, text).value().follow(book.get());
    };
    const ValueBuffer book = ValueBuffer::with_default(*type);
    Book twin;
    for (int i = 0; i != 20; ++i) {
        std::string note = twin.notes.emplace_back(40, static_cast<char>('a' + i));
        type->members()[5].type().insert(at(book, "notes"), &note, nullptr);
    }
    Mana mana = twin.spells.emplace_back();
    type->members()[2].type().insert(at(book, "spells"), &mana, nullptr);
    *static_cast<double*>(at(book, "spells[0].amount")) = twin.spells[0].points = 3;
    type->members()[3].type().engage(at(book, "author"));
    twin.author.emplace();
    EXPECT_EQ(hash_of(*type, book.get()), hash_of(type_of<Book>(), &twin));

    const ValueBuffer copy = ValueBuffer::copy_of(*type, book.get());
    const ValueBuffer moved = ValueBuffer::moved_from(*type, book.get());
    EXPECT_TRUE(ontic::detail::saved_alike(*type, copy.get(), moved.get()));
    EXPECT_EQ(at(book, "notes.0"), nullptr);
    type->assign(book.get(), copy.get());
    EXPECT_EQ(*static_cast<std::string*>(at(book, "notes.19")), twin.notes[19]);
}

struct Brittle {
    Brittle() { ++living; }
    Brittle(const Brittle& /*other*/) {
        if (copies_left-- == 0) throw std::runtime_error{"no more"};
        ++living;
    }
    Brittle(Brittle&& /*other*/) noexcept { ++living; }
    Brittle& operator=(const Brittle&) = default;
    Brittle& operator=(Brittle&&) = default;
    ~Brittle() { --living; }

    static inline int living = 0;
    static inline int copies_left = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

TEST(BuiltTypes, TakeBackACopyThatThrows) {
    const Type* brittle = &type_of<Brittle>();
    const SharedType type = ontic::make_struct({"Two", {{"a", brittle}, {"b", brittle}}}).value();
    const ValueBuffer value = ValueBuffer::with_default(*type);
    Brittle::copies_left = 1;
    EXPECT_THROW(ValueBuffer::copy_of(*type, value.get()), std::runtime_error);
    EXPECT_EQ(Brittle::living, 2);
}

TEST(BuiltTypes, LiveAsLongAsAStoredValue) {
    ontic::detail::ValueSet values{std::pmr::get_default_resource()};
    SharedType type = built_book();
    const std::weak_ptr<const Type> watcher = type;
    values
        .emplace(*type, ontic::detail::OwnerId::world,
                 [&](void* place) { type->construct(place, 1); })
        .value();
    type.reset();
    EXPECT_FALSE(watcher.expired());
    values.clear();
    EXPECT_TRUE(watcher.expired());
}

TEST(BuiltTypes, ABadDefinitionIsRefusedByName) {
    const auto refused = [](const ontic::Result<SharedType>& made, std::string_view mention) {
        return test::fails(made, ontic::ErrorCode::invalid_argument, mention);
    };
    const Type* number = ontic::builtin_type("u8");
    EXPECT_EQ(ontic::builtin_type("u128"), nullptr);
    EXPECT_TRUE(refused(ontic::make_struct({""}), "needs a name"));
    EXPECT_TRUE(
        refused(ontic::make_struct({"A", {{"x", number}, {"x", number}}}), "A.x: this name"));
    EXPECT_TRUE(refused(ontic::make_struct({"A", {{"x", number}, {"y", number, nullptr, {"x"}}}}),
                        "once by \"was\""));
    EXPECT_TRUE(refused(ontic::make_struct({"A", {{"x"}}}), "A.x: it has no type"));
    EXPECT_TRUE(refused(ontic::make_struct({"A", {{"x", &type_of<int*>()}}}), "a save can't hold"));
    EXPECT_TRUE(ontic::make_struct({"A", {{"x", &type_of<int*>(), nullptr, {}, true}}}));
    EXPECT_TRUE(refused(ontic::make_enum({"E", {{"big", 256}}, number}), "E.big"));
    EXPECT_TRUE(refused(ontic::make_enum({"E", {{"low", -1}}, number}), "E.low"));
    EXPECT_TRUE(refused(ontic::make_enum({"E", {{"a"}}, &type_of<float>()}), "is an integer"));

    ontic::Result<SharedType> nested = ontic::make_list(*number);
    for (int i = 0; i != 100 && nested; ++i) nested = ontic::make_list(**nested);
    EXPECT_TRUE(refused(nested, "nest more than 64 deep"));
}

} // namespace builder_test
