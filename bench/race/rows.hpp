#pragma once

#include "../contenders.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The race's rows, written once so that every ECS does the same work. Each is given a driver: a new
// world, and that ECS's fastest documented way to do each of these for many entities.
//
//     Id
//     spawn(span<Id>)               one by one, entity i with position_of(i) and the rest
//     spawn_bulk(count)             the same, all at once
//     destroy(span<const Id>)       one by one, as are the next four
//     tag(span<const Id>)           gives entity i the tags of for_each_tag(i)
//     ignite(span<const Id>, heat)  adds Burning
//     quench(span<const Id>)        erases it
//     sum(span<const Id>)           adds up the bits of each Position's x
//     mover(), burner()             functions that run `advance`, or `burn`, on all that match
//     has<T>(Id)                    for the digest alone
//     digest()                      of Position, Velocity and Health, plus all heat
//
// Setting up, and making queries, is not timed.

namespace bench {

inline void burn(Health& health, const Burning& fire) { health.points -= fire.heat; }

/// Enough passes for the clock's own cost not to count.
inline std::size_t passes_for(std::size_t count) {
    return std::clamp<std::size_t>(3'000'000 / count, 4, 200);
}

template <class D>
std::vector<typename D::Id> populate(D& driver, std::size_t count) {
    std::vector<typename D::Id> ids(count);
    driver.spawn(ids);
    return ids;
}

template <class Id>
std::vector<Id> in_random_order(const std::vector<Id>& ids) {
    std::vector<Id> result;
    result.reserve(ids.size());
    for (const std::uint32_t i : shuffled(ids.size())) result.push_back(ids[i]);
    return result;
}

template <class D>
Round spawn_row(std::size_t count) {
    D driver;
    std::vector<typename D::Id> ids(count);
    return {time_once([&] { driver.spawn(ids); }), driver.digest()};
}

/// The last destroy is timed too, so that whatever is done for an emptied world is paid for.
template <class D>
Round respawn_row(std::size_t count) {
    D driver;
    auto ids = in_random_order(populate(driver, count));
    driver.destroy(std::span{ids}.first(count - 1));
    const double seconds = time_once([&] {
        driver.destroy(std::span{ids}.last(1));
        driver.spawn(ids);
    });
    return {seconds, driver.digest()};
}

template <class D>
Round spawn_bulk_row(std::size_t count) {
    D driver;
    return {time_once([&] { driver.spawn_bulk(count); }), driver.digest()};
}

/// The last entity stays, so that the digest shows it to be intact and alone.
template <class D>
Round destroy_row(std::size_t count) {
    D driver;
    auto ids = in_random_order(populate(driver, count + 1));
    ids.pop_back();
    return {time_once([&] { driver.destroy(ids); }), driver.digest()};
}

template <class D>
Round iterate_row(std::size_t count) {
    D driver;
    populate(driver, count);
    return {time_passes(driver.mover(), passes_for(count)), driver.digest()};
}

/// Each wrong tag adds one to the digest, which is otherwise that of `iterate_row`.
template <class D>
Round iterate_fragmented_row(std::size_t count) {
    D driver;
    const auto ids = populate(driver, count);
    driver.tag(ids);
    Round round{time_passes(driver.mover(), passes_for(count)), driver.digest()};
    for (std::size_t i = 0; i != count; ++i) {
        for_each_tag(~std::size_t{0}, [&]<unsigned N>(Tag<N>) {
            if (driver.template has<Tag<N>>(ids[i]) != ((i >> N) % 2 != 0)) ++round.digest;
        });
    }
    return round;
}

template <class D>
Round iterate_half_row(std::size_t count) {
    D driver;
    const auto ids = populate(driver, count);
    const std::vector<std::uint32_t>& lots = shuffled(count);
    std::vector<typename D::Id> half;
    for (std::size_t i = 0; i != count; ++i) {
        if (lots[i] % 2 == 0) half.push_back(ids[i]);
    }
    driver.ignite(half, 2);
    return {time_passes(driver.burner(), passes_for(count)), driver.digest()};
}

template <class D>
Round get_row(std::size_t count) {
    D driver;
    const auto ids = in_random_order(populate(driver, count));
    std::uint64_t total = 0;
    return {time_passes([&] { total += driver.sum(ids); }, passes_for(count) / 2), total};
}

/// The second time round is timed, when the memory for it is there.
template <class D>
Round toggle_row(std::size_t count) {
    D driver;
    const auto ids = in_random_order(populate(driver, count));
    driver.ignite(ids, 3);
    const std::uint64_t burning = driver.digest();
    driver.quench(ids);
    const double seconds = time_once([&] {
        driver.ignite(ids, 3);
        driver.quench(ids);
    });
    return {seconds, burning + driver.digest()};
}

inline std::uint64_t bits_of_x(const Position& at) { return std::bit_cast<std::uint32_t>(at.x); }

} // namespace bench
