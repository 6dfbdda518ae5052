// What `split` gains: a system that needs two of a particle's numbers reads only those columns.

#include <ontic/ontic.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

namespace {

struct Vec3 {
    float x = 0, y = 0, z = 0;
};

struct Motion {
    Vec3 position;
    Vec3 velocity;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"position">(ontic::split), ontic::field<"velocity">(ontic::split));
};

/// Two columns: 24 bytes of motion, and the age.
struct Whole {
    Motion motion;
    float age = 0;
};

/// Seven columns, of one number each.
struct Split {
    Motion motion;
    float age = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"motion">(ontic::split));
};

constexpr std::size_t particles = 100'000;

template <class Particle>
ontic::Table<Particle> fountain() {
    ontic::Table<Particle> table;
    table
        .insert_n(particles,
                  [](std::size_t i) { return Particle{{{}, {1, static_cast<float>(i % 50), 0}}}; })
        .value();
    return table;
}

/// The same code for both tables. It gives the nanoseconds that it took for each particle.
double fall(auto& table) {
    const auto begin = std::chrono::steady_clock::now();
    ontic::each<"motion.position.y", "motion.velocity.y">(table, [](float& height, float& speed) {
        speed -= 0.125F;
        height += speed;
    });
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - begin)
               .count() /
           particles;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

} // namespace

int main() {
    auto whole = fountain<Whole>();
    auto split = fountain<Split>();
    std::vector<double> whole_times;
    std::vector<double> split_times;
    for (int frame = 0; frame != 101; ++frame) {
        whole_times.push_back(fall(whole));
        split_times.push_back(fall(split));
    }
    std::printf("%zu particles: %.2f ns each whole, %.2f ns split, %.1f times as fast\n", particles,
                median(whole_times), median(split_times),
                median(whole_times) / median(split_times));

    const bool same = std::ranges::equal(ontic::query<"const motion.position.y">(whole),
                                         ontic::query<"const motion.position.y">(split));
    return same ? 0 : 1;
}
