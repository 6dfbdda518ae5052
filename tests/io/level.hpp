#pragma once

#include "game.hpp"
#include "support.hpp"

namespace test {

/// A backend that watches a file.
template <class B, class Schema = std::remove_const_t<decltype(saves::schema)>>
struct Level {
    explicit Level(const std::string& text) {
        write_all(path, text);
        watch.emplace(ontic::watch(backend, Schema{}, path).value());
    }

    /// Gives "spawned edited destroyed", or the error.
    std::string apply() {
        const ontic::Result<ontic::Reload> done = watch->apply();
        if (!done) return done.error().message();
        return std::to_string(done->spawned) + " " + std::to_string(done->edited) + " " +
               std::to_string(done->destroyed);
    }
    std::string edit(const std::string& text) {
        write_all(path, text);
        return apply();
    }

    /// Whether the edit fails with this in its message, and leaves the backend as it was.
    testing::AssertionResult refuses(const std::string& text, std::string_view mention) {
        const std::string before = saved(backend, Schema{});
        const std::string outcome = edit(text);
        if (outcome.find(mention) == std::string::npos)
            return testing::AssertionFailure() << "it gave " << outcome;
        if (saved(backend, Schema{}) != before)
            return testing::AssertionFailure() << "the backend has changed";
        return testing::AssertionSuccess();
    }

    ontic::Entity operator[](std::string_view id) const { return watch->report().find(id); }
    [[nodiscard]] std::vector<ontic::Entity> all() const {
        return {watch->report().entities().begin(), watch->report().entities().end()};
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder / "level.json";
    B backend;
    std::optional<ontic::Watch> watch;
};
using WorldLevel = Level<ontic::World>;

} // namespace test
