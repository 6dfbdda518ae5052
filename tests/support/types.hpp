#pragma once

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

// Ordinary and awkward components, and an allocator that can be made to fail.

namespace test {

struct Transform {
    float x = 0, y = 0, z = 0;
};
struct Velocity {
    float x = 0, y = 0, z = 0;
};
struct Sprite {
    std::string path;
};
struct RigidBody {
    float mass = 1;
};
struct Frozen {};

struct Player {
    Transform transform;
    float health = 100;
    Sprite sprite;
    std::optional<RigidBody> body;
};
using Health = ontic::Field<Player, "health">;

struct Number {
    int value = 0;
};
struct Numbered {
    Number number;
};

/// Knows the address of every live `Tracked`, and can make the nth construction from now throw.
struct Census {
    static inline std::set<const void*> live;
    static inline int fuse = 0;

    static void burn() {
        if (fuse > 0 && --fuse == 0) throw std::runtime_error{"boom"};
    }
};

/// Fails the test if it is built over a live object, or used or destroyed where none is.
template <bool Throws>
class Tracked {
public:
    explicit Tracked(int number = 0) : value(number) { enter(); }
    Tracked(const Tracked& other) : value(other.checked()) { enter(); }
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): that is what is being tested
    Tracked(Tracked&& other) noexcept(!Throws) : value(other.checked()) { enter(); }
    // NOLINTNEXTLINE(performance-noexcept-move-constructor)
    Tracked& operator=(Tracked&& other) noexcept(!Throws) {
        if constexpr (Throws) Census::burn();
        value = checked() * 0 + other.checked();
        return *this;
    }
    ~Tracked() { EXPECT_EQ(Census::live.erase(this), 1U) << "destroyed what was not built"; }

    int value;

private:
    void enter() {
        if constexpr (Throws) Census::burn();
        EXPECT_TRUE(Census::live.insert(this).second) << "built over a live object";
    }
    [[nodiscard]] int checked() const {
        EXPECT_TRUE(Census::live.contains(this)) << "used what was not built";
        return value;
    }
};
using Counted = Tracked<false>;
using Bomb = Tracked<true>;

/// Checks that constructions equal destructions over its lifetime.
struct Balanced {
    Balanced() = default;
    Balanced(const Balanced&) = delete;
    Balanced& operator=(const Balanced&) = delete;
    ~Balanced() {
        EXPECT_EQ(Census::live.size(), 0U) << "leaked";
        Census::live.clear();
        Census::fuse = 0;
    }
};

/// Counts, checks that all is given back, and makes the nth allocation from now fail.
class TestMemory : public std::pmr::memory_resource {
public:
    TestMemory() = default;
    TestMemory(const TestMemory&) = delete;
    TestMemory& operator=(const TestMemory&) = delete;
    ~TestMemory() override { EXPECT_EQ(held, 0U) << "leaked"; }

    std::size_t held = 0;
    std::size_t allocations = 0;
    int fuse = 0;

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (fuse > 0 && --fuse == 0) throw std::bad_alloc{};
        held += bytes;
        ++allocations;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* place, std::size_t bytes, std::size_t alignment) override {
        held -= bytes;
        std::pmr::new_delete_resource()->deallocate(place, bytes, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

template <class T>
bool is_aligned(const T* address) {
    return reinterpret_cast<std::uintptr_t>(address) % alignof(T) == 0;
}

} // namespace test
