#pragma once

#include "node.hpp"
#include "type/visit.hpp"

#include <ontic/type/type.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ontic::detail::io {

/// The versions that a save's values have. Whatever its "versions" doesn't list has version 1.
class Versions {
public:
    /// For values that this program has just encoded.
    Versions() noexcept = default;
    explicit Versions(const Node& root);

    [[nodiscard]] std::uint32_t of(const Type& type) const {
        return look_up(type.history, type.naming, nullptr);
    }
    [[nodiscard]] std::uint32_t of(const Naming& owner, const TypeMember& part) const {
        return look_up(part.history, owner, &part.naming);
    }

    /// Whether the file has "versions", as every saved one does.
    [[nodiscard]] bool stated() const noexcept { return stated_; }

    /// Whether the values are a file's that a person wrote. Whatever it says must be understood.
    [[nodiscard]] bool hand_written() const noexcept { return listed_ && !stated_; }

    /// The file's format; 1 where there is no file.
    [[nodiscard]] std::uint32_t format() const noexcept { return format_; }

    /// Whether the program that wrote the save had a kind of this name.
    [[nodiscard]] bool lists(std::string_view kind) const noexcept {
        return listed_ && listed_->find(kind) != nullptr;
    }

    /// Says what a hand-written file must add for each meaning of a value that has upgrades.
    [[nodiscard]] std::string choices(const std::string& key, const History& history) const;

    using Table = std::map<std::string, std::uint32_t>;
    const Table* today = nullptr; ///< The program's versions that aren't 1, if they are known.

private:
    [[nodiscard]] std::uint32_t look_up(const History& history, const Naming& owner,
                                        const Naming* member) const;

    std::shared_ptr<const MemberIndex> listed_;
    std::uint32_t format_ = 1;
    bool stated_ = false;
    bool all_first_ = true;
    mutable std::map<std::pair<const History*, const Naming*>, std::uint32_t> known_;
};

/// The upgrade that takes a value of this version, or null if it is to be read as it is.
[[nodiscard]] const UpgradeStep* upgrade_for(const History& history,
                                             std::uint32_t version) noexcept;

} // namespace ontic::detail::io
