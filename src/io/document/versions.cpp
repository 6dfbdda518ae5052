#include "versions.hpp"

#include "io/json/json.hpp"
#include "wording.hpp"

#include <algorithm>
#include <vector>

namespace ontic::detail::io {

namespace {

std::uint32_t number_in(const Node& version) noexcept {
    return static_cast<std::uint32_t>(version.whole()->bits);
}

std::string versions_line(const Versions::Table& versions) {
    NodeBuilder nodes;
    for (const auto& [key, version] : versions) nodes.add(key, Node::of(std::uint64_t{version}));
    return R"("versions": )" + json_line(nodes.object(0));
}

} // namespace

Versions::Versions(const Node& root)
    : listed_(std::make_shared<MemberIndex>(root.find("versions"))),
      stated_(root.find("versions") != nullptr) {
    if (const Node* format = root.find("ontic")) format_ = number_in(*format);
    for (const Node& version : items_of(root.find("versions")))
        all_first_ = all_first_ && number_in(version) == 1;
}

std::uint32_t Versions::look_up(const History& history, const Naming& owner,
                                const Naming* member) const {
    if (!listed_) return history.version;
    if (all_first_ || owner.name.empty()) return 1;
    if (const auto known = known_.find({&history, &owner}); known != known_.end())
        return known->second;
    const Node* found = nullptr;
    for (const std::string_view outer : all_names(owner)) {
        for (const std::string_view inner : all_names(member != nullptr ? *member : Naming{})) {
            if (found == nullptr)
                found = listed_->find(joined({outer, member != nullptr ? "." : "", inner}));
        }
    }
    return known_[{&history, &owner}] = found != nullptr ? number_in(*found) : 1;
}

// Each line lists every version: once a file has "versions", what that leaves out is upgraded.
std::string Versions::choices(const std::string& key, const History& history) const {
    Table line = today != nullptr ? *today : Table{};
    line[key] = history.version;
    std::string text = joined({"add ", versions_line(line), " if it is written for today's types"});
    for (auto step = history.upgrades.rbegin(); step != history.upgrades.rend(); ++step) {
        line[key] = step->from;
        if (step == history.upgrades.rend() - 1) {
            for (auto& entry : line) entry.second = entry.first == key ? step->from : 1;
        }
        text += joined({", or ", versions_line(line), " to upgrade this from version ",
                        std::to_string(step->from)});
    }
    return text;
}

const UpgradeStep* upgrade_for(const History& history, std::uint32_t version) noexcept {
    const auto step = std::ranges::lower_bound(history.upgrades, version, {}, &UpgradeStep::from);
    return step != history.upgrades.end() ? &*step : nullptr;
}

} // namespace ontic::detail::io
