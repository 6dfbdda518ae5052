#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <ranges>
#include <sstream>
#include <vector>

// One suite for every storage family.

namespace family_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Table;

/// A user's family: stable rows inside the table, found through a std::map.
struct Mapped {
    static constexpr std::size_t capacity = 700;
    static constexpr bool stable = true;

    class Ids {
    public:
        static ontic::Result<void> reserve(std::size_t /*count*/) { return {}; }
        Entity add(std::uint32_t row) {
            return rows_.emplace(Entity::from_bits(next_++), row).first->first;
        }
        [[nodiscard]] std::optional<std::uint32_t> find(Entity id) const {
            return rows_.contains(id) ? std::optional{rows_.at(id)} : std::nullopt;
        }
        void move(Entity id, std::uint32_t row) { rows_.at(id) = row; }
        void remove(Entity id) { rows_.erase(id); }

    private:
        std::map<Entity, std::uint32_t> rows_;
        std::uint32_t next_ = 0;
    };
};
static_assert(ontic::Family<Mapped> && !ontic::Family<int>);

struct alignas(64) Wide {
    int value = 0;
};
struct Inner {
    Counted counted;
    Wide wide;
};
struct Item {
    int number = 0;
    int twin = 0;
    Inner inner;
    std::optional<std::string> note;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"inner">(ontic::split));
};

Item item(std::size_t i) {
    const int n = static_cast<int>(i);
    return {
        n, -n, {Counted{n}, {n}}, n % 2 == 0 ? std::optional{std::string(40, 'n')} : std::nullopt};
}

bool is_item(const Item& found, int n) {
    return found.number == n && found.twin == -n && found.inner.counted.value == n &&
           found.inner.wide.value == n && found.note.has_value() == (n % 2 == 0);
}

template <class F>
class Families : public ::testing::Test {
protected:
    std::vector<Entity> fill(std::size_t count) {
        std::vector<Entity> ids(count);
        subject.insert_n(count, item, ids).value();
        return ids;
    }
    std::vector<int> numbers() const {
        std::vector<int> all;
        for (auto [number] : ontic::query<"const number">(subject)) all.push_back(number);
        return all;
    }

    Balanced balanced;
    Table<Item, F> subject;
};
using All = ::testing::Types<ontic::Dense, ontic::Arena, ontic::Hashed, ontic::Fixed<700>, Mapped>;
TYPED_TEST_SUITE(Families, All, );

TYPED_TEST(Families, RandomOperationsMatchAModel) {
    auto& table = this->subject;
    std::map<Entity, int> model;
    std::vector<Entity> given;
    std::mt19937 random{3};
    for (std::size_t step = 0; step != 2500; ++step) {
        if (random() % 5 < 3 && table.size() < 700) {
            given.push_back(table.insert(item(step)));
            ASSERT_EQ(std::ranges::count(given, given.back()), 1) << "an id came back";
            model[given.back()] = static_cast<int>(step);
        } else if (!given.empty()) {
            const Entity id = given[random() % given.size()];
            const std::optional<Item> gone = table.remove(id);
            ASSERT_EQ(gone.has_value(), model.contains(id));
            ASSERT_TRUE(!gone || is_item(*gone, model[id]));
            model.erase(id);
        }
        ASSERT_EQ(table.size(), model.size());
        if (step % 250 != 0) continue;
        for (const Entity id : given) ASSERT_EQ(table.contains(id), model.contains(id));
        std::size_t right = 0;
        for (const auto row : table)
            right +=
                is_item(row, model.at(row.id())) && is_aligned(&row.template get<"inner.wide">());
        ASSERT_EQ(right, model.size());
        ASSERT_EQ(Census::live.size(), model.size());
    }
    EXPECT_FALSE(table.contains(Entity{}) || table.remove(Entity{}) || table.row(Entity{}));
}

TYPED_TEST(Families, EveryKindOfWalkAgreesAcrossHolesAndPages) {
    auto& table = this->subject;
    this->fill(600);
    EXPECT_EQ(table.template erase_if<"number">([](int n) { return n % 7 == 0; }), 86U);
    EXPECT_EQ(table.template erase_if<"note?">([](const std::string&) { return true; }), 257U);
    EXPECT_EQ(table.erase_if([](const Item& whole) { return whole.number == 1; }), 1U);

    std::vector<Entity> by_ids;
    std::vector<Entity> by_each;
    std::vector<Entity> by_block;
    std::ranges::copy(table.ids(), std::back_inserter(by_ids));
    ontic::each<"@id", "number">(table,
                                 [&](Entity id, int& n) { by_each.push_back(id), n += 1000; });
    ontic::each_block<"@id", "const number", "const twin">(
        table, [&](auto ids, auto numbers, auto twins) {
            by_block.insert(by_block.end(), ids.begin(), ids.end());
            for (std::size_t i = 0; i != ids.size(); ++i) EXPECT_EQ(numbers[i] + twins[i], 1000);
        });
    EXPECT_EQ(by_ids.size(), 256U);
    EXPECT_TRUE(by_each == by_ids && by_block == by_ids);
}

TYPED_TEST(Families, ClearedIdsStayDead) {
    const std::vector<Entity> old = this->fill(10);
    this->subject.clear();
    EXPECT_TRUE(this->subject.empty() && Census::live.empty());
    ASSERT_TRUE(ok(this->subject.reserve(20)));
    ASSERT_TRUE(ok(this->subject.insert_range({item(1), item(2)})));
    for (const Entity id : old) EXPECT_FALSE(this->subject.contains(id));
    EXPECT_EQ(this->numbers(), (std::vector{1, 2}));
}

TYPED_TEST(Families, ACopyIsIndependentAndAMoveTakesEverything) {
    auto& table = this->subject;
    const std::vector<Entity> ids = this->fill(5);
    table.remove(ids[1]);
    Table<Item, TypeParam> copy;
    copy.insert(item(99));
    copy = table;
    EXPECT_EQ(copy.insert(item(7)), table.insert(item(8)));
    EXPECT_TRUE(std::ranges::equal(copy.ids(), table.ids()));
    *copy.row(ids[0]) = item(50);
    EXPECT_TRUE(is_item(*table.row(ids[0]), 0));

    const Table<Item, TypeParam> moved = std::move(copy);
    EXPECT_TRUE(is_item(*moved.row(ids[0]), 50));
    EXPECT_EQ(Census::live.size(), 10U);
    // NOLINTNEXTLINE(bugprone-use-after-move): it is empty and usable
    EXPECT_TRUE(copy.empty() && copy.contains(copy.insert(item(1))));
}

TYPED_TEST(Families, DrainingGivesEachRowOnce) {
    auto& table = this->subject;
    const std::vector<Entity> ids = this->fill(6);
    const auto stop_at_two = [&](Entity id, Item&& taken) {
        EXPECT_EQ(id, ids.at(static_cast<std::size_t>(taken.number)));
        if (taken.number == 2) throw std::runtime_error{"enough"};
    };
    EXPECT_THROW(table.drain(stop_at_two), std::runtime_error);
    std::vector<Item> rest = table.drain();
    ASSERT_EQ(rest.size(), 3U);
    for (const Item& taken : rest) EXPECT_TRUE(taken.number > 2 && is_item(taken, taken.number));
    EXPECT_TRUE(table.empty() && !table.contains(ids[5]));
}

TYPED_TEST(Families, ABulkInsertThatThrowsLeavesNothing) {
    const std::vector<Entity> ids = this->fill(6);
    this->subject.remove(ids[1]);
    this->subject.remove(ids[3]);
    const std::vector<int> before = this->numbers();
    for (const std::size_t fatal : {1U, 2U, 300U}) {
        const auto make = [&](std::size_t i) {
            return i == fatal ? throw std::runtime_error{"no"} : item(i);
        };
        EXPECT_THROW(this->subject.insert_n(400, make), std::runtime_error);
        EXPECT_EQ(this->numbers(), before);
        EXPECT_EQ(Census::live.size(), 4U);
    }
    this->fill(3);
    EXPECT_EQ(this->numbers().size(), 7U);
}

TYPED_TEST(Families, ChangingTheRowsDuringIterationIsCaught) {
    auto& table = this->subject;
    const Entity id = this->fill(2)[0];
    const ontic::CheckHandler usual = ontic::set_check_handler(
        [](const char* message, const char*, int) { throw std::logic_error{message}; });
    const auto try_everything = [&] {
        EXPECT_FALSE(table.insert(item(9)));
        EXPECT_TRUE(fails(table.try_insert(item(9)), ErrorCode::busy, "Item"));
        EXPECT_TRUE(fails(table.reserve(9), ErrorCode::busy));
        EXPECT_THROW(table.remove(id), std::logic_error);
        EXPECT_THROW(table.clear(), std::logic_error);
        return false;
    };
    ontic::each<"@id">(table, [&](Entity) { try_everything(); });
    for ([[maybe_unused]] auto row : ontic::query<"number">(table)) try_everything();
    for ([[maybe_unused]] auto row : table) try_everything();
    table.erase_if([&](auto) { return try_everything(); });
    ontic::set_check_handler(usual);
    EXPECT_EQ(table.size(), 2U);
    EXPECT_TRUE(table.remove(id));
}

TYPED_TEST(Families, RowsEitherSortOrNeverMove) {
    auto& table = this->subject;
    const std::vector<Entity> ids = this->fill(300);
    if constexpr (TypeParam::stable) {
        const int* place = &table.row(ids[299])->template get<"number">();
        for (std::size_t i = 0; i != 299; ++i) table.remove(ids[i]);
        this->fill(690);
        EXPECT_EQ(place, &table.row(ids[299])->template get<"number">());
    } else {
        ASSERT_TRUE(ok(table.template sort_by<"twin">()));
        ASSERT_TRUE(
            ok(table.sort_by([](const auto& row) { return row.template get<"number">() % 3; })));
        const std::span<const int> column = std::as_const(table).template column<"number">();
        EXPECT_TRUE(std::ranges::is_sorted(column, {}, [](int n) { return std::pair{n % 3, -n}; }));
        for (std::size_t i = 0; i != ids.size(); ++i)
            EXPECT_TRUE(is_item(*table.row(ids[i]), static_cast<int>(i)));
    }
}

TEST(Fixed, AFullTableGivesAnErrorAndIsUnchanged) {
    Table<Player, ontic::Fixed<2>> table;
    const Entity first = table.insert(Player{});
    EXPECT_TRUE(fails(table.insert_range({Player{}, Player{}}), ErrorCode::out_of_capacity));
    EXPECT_TRUE(table.insert(Player{}));
    Player kept{{}, 1, {"not taken"}, {}};
    EXPECT_TRUE(fails(table.try_insert(std::move(kept)), ErrorCode::out_of_capacity,
                      "Player: the table is full"));
    EXPECT_EQ(kept.sprite.path, "not taken"); // NOLINT(bugprone-use-after-move)
    EXPECT_TRUE(fails(table.reserve(3), ErrorCode::out_of_capacity));
    EXPECT_EQ(table.size(), 2U);

    const auto* inside = reinterpret_cast<const std::byte*>(table.column<"health">().data());
    EXPECT_TRUE(inside > reinterpret_cast<const std::byte*>(&table) &&
                inside < reinterpret_cast<const std::byte*>(&table + 1));
    EXPECT_TRUE(table.remove(first) && table.insert(Player{}));
}

struct Narrow : ontic::Fixed<2> {
    using Ids = ontic::detail::SlotIds<2, 3>;
};

TEST(Generations, ASlotIsRetiredBeforeItsGenerationWraps) {
    Table<Numbered, Narrow> table;
    std::set<Entity> given;
    while (const Entity id = table.insert(Numbered{})) {
        for (const Entity dead : given) ASSERT_FALSE(table.contains(dead));
        given.insert(id);
        table.remove(id);
    }
    EXPECT_EQ(given.size(), 8U);
}

TEST(Dense, AThrowingMoveChangesNothing) {
    struct Risky {
        Counted counted;
        Bomb bomb;
        Bomb pair[2];
    };
    const auto risky = [](int n) { return Risky{Counted{n}, Bomb{n}, {Bomb{n}, Bomb{n}}}; };
    const Balanced balanced;
    Table<Risky> table;
    for (int n = 0; n != 8; ++n) table.insert(risky(n));
    for (int step = 1; step != 4; ++step) {
        Risky next = risky(8);
        Census::fuse = step;
        EXPECT_THROW(table.insert(std::move(next)), std::runtime_error);
        Census::fuse = step;
        EXPECT_THROW(table.remove(table.ids()[0]), std::runtime_error);
    }
    EXPECT_EQ(Census::live.size(), 32U);
    Census::fuse = 1;
    table.erase_if<"counted">([](const Counted& counted) { return counted.value != 7; });
    EXPECT_EQ(table.row(table.ids()[0])->get<"pair.1">().value, 7);
}

TEST(Dense, NumberedTablesDoNotShareIds) {
    Table<Numbered> first{1};
    Table<Numbered> second{2};
    const Entity id = first.insert(Numbered{});
    EXPECT_NE(second.insert(Numbered{}), id);
    EXPECT_FALSE(second.contains(id));
    EXPECT_TRUE(fails(first.reserve(~std::size_t{0}), ErrorCode::out_of_capacity));
}

} // namespace family_test
