#include <ontic/core/error.hpp>
#include <ontic/core/result.hpp>

#include <atomic>
#include <memory>
#include <new>

namespace ontic {

struct Error::Text {
    std::string message;
    std::atomic<std::size_t> owners{1};
};

Error::Error(ErrorCode code, std::initializer_list<std::string_view> parts, Joined) noexcept
    : code_(code) {
    const auto build = [&] {
        auto text = std::make_unique<Text>();
        for (const std::string_view part : parts) text->message += part;
        text_ = text.release();
    };
#if ONTIC_EXCEPTIONS
    try {
        build();
    } catch (const std::bad_alloc&) {
        text_ = nullptr; // message() then gives the stock text
    }
#else
    build();
#endif
}

Error Error::join(ErrorCode code, std::initializer_list<std::string_view> parts) noexcept {
    return Error{code, parts, Joined{}};
}

const std::string& Error::message() const noexcept {
    static const std::string stock = "out of memory"; // short enough to need none itself
    return text_ != nullptr ? text_->message : stock;
}

void Error::retain(Text* text) noexcept { text->owners.fetch_add(1, std::memory_order_relaxed); }

void Error::release(Text* text) noexcept {
    if (text->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete text;
}

namespace detail {

namespace {

Error failed(const Action& action, ErrorCode code, std::string_view a, std::string_view b = {},
             std::string_view c = {}) noexcept {
    return Error::join(code, {action.verb, action.subject.empty() ? "" : " ", action.subject,
                              action.field.empty() ? "" : ".", action.field, ": ", a, b, c});
}

} // namespace

Error explain(const Action& action, const Error& cause) noexcept {
    return failed(action, cause.code(), cause.message());
}

Error dead_entity(const Action& action, Entity entity) noexcept {
    return failed(action, ErrorCode::dead_entity, EntityText{entity}.view(), " is not alive");
}

Error missing_component(const Action& action, Entity entity, std::string_view component) noexcept {
    return failed(action, ErrorCode::missing_component, EntityText{entity}.view(), " has no ",
                  component);
}

Error unmet_need(const Action& action, std::string_view needed) noexcept {
    return failed(action, ErrorCode::unmet_need, "it needs ", needed, ", which is absent");
}

Error out_of_memory() noexcept { return {ErrorCode::out_of_memory, "out of memory"}; }

void bad_result_access(const Error& error) {
#if ONTIC_EXCEPTIONS
    throw BadResultAccess{error};
#else
    fail_check(error.message().c_str(), __FILE__, __LINE__);
#endif
}

} // namespace detail

} // namespace ontic
