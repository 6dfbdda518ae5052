#pragma once

#include "listing.hpp"
#include "memory.hpp"
#include "reply.hpp"
#include "timeline.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace ontic::detail::inspection {

/// Answers the page's requests, on the game's thread. page/api.js has the forms of the replies.
class Session {
public:
    Session(Recorder& recorder, bool profiles)
        : recorder_(recorder), timeline_(recorder), profiles_(profiles) {}

    /// If it fails or throws, the earlier game stays attached.
    Result<void> attach(const AnyBackend& backend, Schedulers schedulers);
    void detach() noexcept;

    /// Comes ahead of a frame's requests.
    void end_frame();
    /// Work that can be put off stops at the deadline, by `steady_seconds`.
    [[nodiscard]] Reply answer(std::string_view verb, const std::string& body, double deadline);
    /// Spends the time that the requests have left on what was put off.
    void carry_on(double deadline);
    /// Comes after them, and gives whether the game is to advance.
    bool begin_frame() noexcept;

    void set_paused(bool paused) noexcept;
    [[nodiscard]] bool paused() const noexcept { return paused_; }

private:
    struct Attached {
        Attached(const BoundBackend& bound, Schedulers schedulers) : game(bound, schedulers) {}

        Attachment game;
        Listing listing{game};
        MemoryReport memory{game};
    };

    Result<void> dispatch(std::string_view verb, const Request& request, double deadline,
                          JsonWriter& json);
    Result<void> show(std::string_view verb, const Request& request, double deadline,
                      JsonWriter& json);
    Result<void> edit(std::string_view verb, const Request& request, JsonWriter& json);
    void write_status(JsonWriter& json) const;

    Recorder& recorder_;
    Timeline timeline_;
    std::unique_ptr<Attached> attached_;
    std::size_t attachments_ = 0;
    std::size_t frames_ = 0; ///< Those in which the game was to advance.
    std::size_t steps_ = 0;
    bool profiles_;
    bool paused_ = false;
    bool advancing_ = false;
};

} // namespace ontic::detail::inspection
