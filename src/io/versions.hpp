#pragma once

#include "node.hpp"

#include <ontic/io/value_type.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace ontic::detail::io {

/// The versions that a save's values have. Whatever its "versions" doesn't list has version 1.
class Versions {
public:
    /// For values that this program has just encoded.
    Versions() noexcept = default;
    explicit Versions(const Node& root);

    [[nodiscard]] std::uint32_t of(const ValueType& type) const {
        return look_up(type.history, type.naming, nullptr);
    }
    [[nodiscard]] std::uint32_t of(const Naming& owner, const Part& part) const {
        return look_up(part.history, owner, &part.naming);
    }

    /// Whether the file has "versions", as every saved one does.
    [[nodiscard]] bool stated() const noexcept { return stated_; }

    /// Whether the program that wrote the save had a kind of this name.
    [[nodiscard]] bool lists(std::string_view kind) const noexcept {
        return listed_ && listed_->find(kind) != nullptr;
    }

private:
    [[nodiscard]] std::uint32_t look_up(const History& history, const Naming& owner,
                                        const Naming* member) const;

    std::shared_ptr<const MemberIndex> listed_;
    bool stated_ = false;
    bool all_first_ = true;
    mutable std::map<std::pair<const History*, const Naming*>, std::uint32_t> known_;
};

/// Today's first.
[[nodiscard]] std::vector<std::string_view> all_names(const Naming& naming);

/// The upgrade that takes a value of this version, or null if it is to be read as it is.
[[nodiscard]] const UpgradeStep* upgrade_for(const History& history,
                                             std::uint32_t version) noexcept;

} // namespace ontic::detail::io
