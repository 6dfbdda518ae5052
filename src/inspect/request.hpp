#pragma once

#include "io/document/document.hpp"

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace ontic::detail::inspection {

/// An `invalid_argument` with these parts as its message.
Error bad_request(std::initializer_list<std::string_view> parts) noexcept;

/// The JSON object that comes with a verb. A key means the same for every verb that uses it.
class Request {
public:
    /// Fails for an unknown key, and for a value of the wrong sort.
    Result<void> read(const std::string& body);

    [[nodiscard]] const io::Node* find(std::string_view key) const noexcept {
        return document.root.find(key);
    }
    /// Empty if it is absent.
    [[nodiscard]] std::string_view text(std::string_view key) const noexcept;
    [[nodiscard]] std::size_t number(std::string_view key, std::size_t otherwise) const noexcept;

    io::Document document;
};

} // namespace ontic::detail::inspection
