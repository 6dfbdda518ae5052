#include "support/results.hpp"
#include "support/shares.hpp"
#include "support/steps.hpp"

#include <rapidcheck.h>

#include <array>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

// Random operations, snapshots and restores. After each restore a second World is built by only the
// operations that led to that snapshot, and from then on nothing may tell the two apart.

namespace snapshot_model_test {

using namespace test;
using ontic::Entity;
using ontic::World;
using test::Step;

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Note {
    Number number;
    std::optional<Sprite> sprite;
    std::optional<Heat> heat;
};
struct Title {
    std::string text;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Boxed {
    Bomb bomb;
};

constexpr auto schema = ontic::schema<Note, Title, Boxed, ontic::Resource<Sprite>>();

std::vector<Entity> everyone(World& world) {
    std::vector<Entity> all;
    ontic::each(world, [&](Entity entity, const ontic::Disabled*) { all.push_back(entity); });
    return all;
}

template <class C>
void toggle(World& world, Entity entity, C value) {
    static_cast<void>(world.has<C>(entity) ? world.erase<C>(entity)
                                           : world.set(entity, std::move(value)));
}

template <class... Place>
void toggle_share(World& world, int value, Place... place) {
    static_cast<void>(value == 0 ? world.erase_share<Gravity>(place...)
                                 : world.set_share(place..., Gravity{value}));
}

void apply(World& world, const Step& step) {
    const auto [operation, whom, given] = step;
    const int value = given % 3;
    const std::string text(std::size_t{20} + given % 3U, 't');
    const std::vector<Entity> all = everyone(world);
    const Entity entity = all.empty() ? Entity{} : all[whom % all.size()];
    switch (operation % 22) {
    case 0:
        world.spawn(Drawn{{given}, {value}});
        break;
    case 1:
        world.spawn(Drawn{{given}, {whom % 2}, Layer{value}});
        break;
    case 2:
        world.spawn(Note{{given}, Sprite{text}, Heat{}});
        break;
    case 3:
        ontic::spawn_n(world, given % 70U,
                       [](std::size_t i) { return Note{{static_cast<int>(i)}, {}, {}}; });
        break;
    case 4:
    case 5:
        world.destroy(entity);
        break;
    case 6:
        toggle(world, entity, Frozen{});
        break;
    case 7:
        toggle(world, entity, Sprite{text});
        break;
    case 8:
        toggle(world, entity, Heat{given});
        break;
    case 9:
        toggle(world, entity, Boxed{Bomb{given}});
        break;
    case 10:
        toggle(world, entity, Title{text});
        break;
    case 11:
        toggle(world, entity, ontic::Disabled{});
        break;
    case 12:
        world.set(entity, Material{value});
        break;
    case 13:
        world.set(entity, Heat{given});
        break;
    case 14:
        toggle_share(world, value);
        break;
    case 15:
        toggle_share(world, value, world.pool_of(entity));
        break;
    case 16:
        toggle_share(world, value, world.archetype_of(entity));
        break;
    case 17:
        ontic::set_parent(world, entity, entity ? all[given % all.size()] : entity);
        break;
    case 18:
        world.clear_changes();
        break;
    case 19:
        ontic::set_resource(world, Sprite{text});
        break;
    case 20:
        world.shrink_to_fit();
        break;
    default:
        ontic::each(world, [&](Entity self, const Number& number) {
            if (number.value % 3 != value) world.destroy(self);
        });
    }
}

/// All that a program can see, in the order in which it sees it.
std::string describe(World& world) {
    std::ostringstream out;
    const auto id = [](auto place) { return static_cast<std::uint64_t>(owner_of(place)); };
    const auto list = [&](Entity entity) { out << entity.bits() << ' '; };
    for (const Entity entity : everyone(world)) {
        out << '\n'
            << entity.bits() << ' ' << id(world.pool_of(entity)) << ' '
            << id(world.archetype_of(entity)) << world.enabled(entity) << world.has<Frozen>(entity);
        out << " n" << world.find<Number>(entity)->value;
        if (const auto* sprite = world.find<Sprite>(entity)) out << " s" << sprite->path;
        if (const auto* title = world.find<Title>(entity)) out << " t" << title->text;
        if (const auto* heat = world.find<const Heat>(entity)) out << " h" << heat->degrees;
        if (const auto* boxed = world.find<Boxed>(entity)) out << " b" << boxed->bomb.value;
        if (const auto* layer = world.find<Layer>(entity)) out << " l" << layer->depth;
        out << " children ";
        ontic::for_each_child(world, entity, list);
    }
    out << "\nchanged ";
    ontic::each(world, [&](Entity entity, ontic::Changed<Heat>) { list(entity); });
    out << "\nadded ";
    ontic::each(world, [&](Entity entity, ontic::Added<Heat>) { list(entity); });
    for (int shader = 0; shader != 3; ++shader) {
        out << "\nwhere ";
        ontic::each(world, ontic::where(Material{shader}), list);
    }
    out << "\nnearest ";
    ontic::each(world, [&](Entity, const Gravity& gravity) { out << gravity.pull; });
    out << "\ninstances ";
    ontic::each(world, [&](const Gravity& gravity) { out << gravity.pull; });
    if (const auto* sprite = ontic::resource<Sprite>(world)) out << '\n' << sprite->path;
    out << '\n' << world.size() << ' ' << count_pools(world);
    return out.str();
}

class Trial {
public:
    void run(const Step& step) {
        const auto [operation, whom, given] = step;
        Saved& saved = saved_[whom % saved_.size()];
        if (operation < 200) {
            apply(world_, step);
            apply(twin_, step);
            history_.push_back(step);
        } else if (operation < 228 || saved.snapshot.empty()) {
            RC_ASSERT(world_.snapshot_into(saved.snapshot, schema).has_value());
            saved.history = history_;
        } else {
            RC_ASSERT(world_.restore(saved.snapshot).has_value());
            history_ = saved.history;
            twin_ = World{};
            for (const Step& earlier : history_) apply(twin_, earlier);
        }
        RC_ASSERT(std::string{ontic::detail::storage_of(world_).validate()} == std::string{});
        RC_ASSERT(describe(world_) == describe(twin_));
    }

private:
    struct Saved {
        ontic::Snapshot snapshot;
        std::vector<Step> history;
    };

    Balanced balanced_;
    TestMemory memory_;
    World world_{&memory_};
    World twin_;
    std::vector<Step> history_;
    std::array<Saved, 3> saved_;
};

TEST(SnapshotModel, ARestoredWorldIsOneThatNeverWentFurther) {
    EXPECT_TRUE(rc::check([] {
        Trial trial;
        for (const Step& step : test::random_steps()) {
            trial.run(step);
        }
    }));
}

} // namespace snapshot_model_test
