#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/entity.hpp>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace ontic {

/// What went wrong, for programs to branch on. Later releases may add codes at the end.
enum class ErrorCode : std::uint8_t {
    dead_entity,        ///< The handle is null, or its entity no longer exists.
    missing_component,  ///< The entity lacks a component that the operation reads.
    unmet_need,         ///< A component would be left without one that it `needs`.
    unsupported,        ///< The backend can't hold this component.
    type_conflict,      ///< The backend can't tell two types apart.
    out_of_memory,      ///< An allocation failed.
    out_of_capacity,    ///< The backend has no more handles or rows to give.
    busy,               ///< The operation can't be done while a query runs.
    invalid_argument,   ///< An argument makes no sense, whatever the backend holds.
    exception,          ///< A queued change threw when it was applied.
    cycle,              ///< Something leads back to itself, or never ends.
    io,                 ///< A file can't be read or written.
    bad_format,         ///< A file is malformed, or doesn't fit the types.
    newer_version,      ///< A save is from a later Ontic, or a later version of a type.
    unlisted_component, ///< A save would leave out a component that the schema doesn't know.
    cancelled,          ///< The operation was called off before it ended.
};

template <class T>
class Result;

/// Why an operation failed. Copies share one message, so copying neither allocates nor throws.
class Error {
public:
    /// Never throws: without memory for `message`, the error keeps its code and a stock message.
    Error(ErrorCode code, std::string_view message) noexcept : Error(code, {message}, Joined{}) {}

    Error(const Error& other) noexcept : text_(other.text_), code_(other.code_) {
        if (text_ != nullptr) retain(text_);
    }
    Error(Error&& other) noexcept
        : text_(std::exchange(other.text_, nullptr)), code_(other.code_) {}
    Error& operator=(Error other) noexcept {
        std::swap(text_, other.text_);
        code_ = other.code_;
        return *this;
    }
    ONTIC_INLINE ~Error() {
        if (text_ != nullptr) release(text_);
    }

    /// An error whose message is `parts`, one after the other.
    ONTIC_COLD static Error join(ErrorCode code,
                                 std::initializer_list<std::string_view> parts) noexcept;

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

    /// One line for a person: the kind, the field and the cause. The wording may change.
    [[nodiscard]] const std::string& message() const noexcept;

private:
    template <class T>
    friend class Result;
    struct Text;
    struct Joined {};

    Error() noexcept = default;
    Error(ErrorCode code, std::initializer_list<std::string_view> parts, Joined) noexcept;
    static void retain(Text* text) noexcept;
    static void release(Text* text) noexcept;

    Text* text_ = nullptr;
    ErrorCode code_ = {};
};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Error& error) {
    return out << error.message();
}

namespace detail {

/// What was being done, as the start of a message: "spawn Player", "update Player.health".
struct Action {
    std::string_view verb;
    std::string_view subject = {};
    std::string_view field = {};
};

/// "<action>: <cause>", with the cause's code.
ONTIC_COLD Error explain(const Action& action, const Error& cause) noexcept;
ONTIC_COLD Error dead_entity(const Action& action, Entity entity) noexcept;
ONTIC_COLD Error missing_component(const Action& action, Entity entity,
                                   std::string_view component) noexcept;
ONTIC_COLD Error unmet_need(const Action& action, std::string_view needed) noexcept;
ONTIC_COLD Error out_of_memory() noexcept;

} // namespace detail

} // namespace ontic
