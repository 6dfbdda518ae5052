#include "core/messages.hpp"
#include "visit.hpp"

#include <ontic/type/detail/member_path.hpp>

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

namespace ontic::detail {

namespace {

const TypeMember* member_named(const Type& type, std::string_view name) noexcept {
    const auto among = [](std::span<const TypeMember> members, auto test) -> const TypeMember* {
        const auto found = std::ranges::find_if(members, test);
        return found != members.end() ? &*found : nullptr;
    };
    const auto has = [&](const TypeMember& member) { return member.name() == name; };
    const auto had = [&](const TypeMember& member) {
        return std::ranges::count(member.naming.former, name) != 0;
    };
    const auto saved = type.sort == TypeSort::record ? type.parts : std::span<const TypeMember>{};
    const TypeMember* found = among(saved, has);
    if (found == nullptr) found = among(saved, had);
    return found != nullptr ? found : among(type.members(), has);
}

/// What can follow a value of this type in a path, in place of `typed`.
std::string advice(const Type& type, std::string_view typed) {
    if (type.sort == TypeSort::array || type.sort == TypeSort::tuple)
        return "; give an index below " + std::to_string(type.length + type.parts.size());
    if (type.indexed) return "; give an index";
    Suggestion suggestion{typed};
    std::string names;
    for (const TypeMember& member : type.members()) {
        suggestion.consider(member.name());
        names.append(names.empty() ? "; it has " : ", ").append(member.name());
    }
    if (names.empty()) return "; no path leads inside it";
    return suggestion.text().empty() ? names : suggestion.text();
}

void* element_at(const Type& list, void* value, std::size_t index) {
    if (list.walk == nullptr) {
        const Elements all = list.elements(value);
        if (index >= all.count) return nullptr;
        return static_cast<std::byte*>(all.first) + index * list.element().size();
    }
    const void* found = nullptr;
    list.for_each(value, [&](const void* item, const void* /*mapped*/) {
        if (index-- == 0) found = item;
    });
    return const_cast<void*>(found); // Sound: the list is `indexed`.
}

} // namespace

Result<MemberPath> MemberPath::parse(const Type& root, std::string_view text) {
    MemberPath path{root};
    for (std::size_t at = 0; at != text.size();) {
        const std::string_view before = text.substr(0, at);
        const bool bracketed = text[at] == '[';
        const bool separated = bracketed || (at == 0) != (text[at] == '.');
        if (bracketed || at != 0) ++at;
        const std::size_t end =
            std::min(text.find_first_of(bracketed ? "]" : ".[", at), text.size());
        const std::string_view name = text.substr(at, end - at);
        if (!separated || name.empty() || (bracketed && end == text.size())) {
            return Error::join(
                ErrorCode::invalid_argument,
                {in_quotes(text), R"( is no path; write one like "items[2].count")"});
        }
        path.unwrap();
        if (!path.enter(name)) {
            const bool dotted = !before.empty() && before[0] != '[';
            return Error::join(ErrorCode::invalid_argument,
                               {shown_name(root), dotted ? "." : "", before, " has no member ",
                                in_quotes(name), advice(path.end(), name)});
        }
        at = bracketed ? end + 1 : end;
    }
    return path;
}

bool MemberPath::enter(std::string_view name) {
    const Type& type = *end_;
    if (const TypeMember* member = member_named(type, name)) return enter_member(*member), true;

    std::size_t index = 0;
    const char* const last = name.data() + name.size();
    const auto [stop, fault] = std::from_chars(std::to_address(name.begin()), last, index);
    if (fault != std::errc{} || stop != last) return false;
    if (type.sort == TypeSort::tuple && index < type.parts.size())
        return enter_member(type.parts[index]), true;
    if (type.sort == TypeSort::array && index < type.length) {
        offset_ += index * type.element().size();
    } else if (type.indexed) {
        add_step(nullptr, index);
    } else {
        return false;
    }
    end_ = &type.element();
    return true;
}

void MemberPath::unwrap() {
    for (; end_->sort == TypeSort::optional; end_ = &end_->element()) {
        writable_ = writable_ && !end_->constant;
        add_step(nullptr, 0);
    }
}

void MemberPath::enter_member(const TypeMember& member) {
    if (member.offset != TypeMember::no_offset) {
        offset_ += member.offset;
    } else {
        add_step(&member, 0);
    }
    end_ = &member.type();
}

void MemberPath::add_step(const TypeMember* member, std::size_t index) {
    steps_.push_back({offset_, end_, member, index});
    offset_ = 0;
}

void* MemberPath::follow_steps(void* value) const {
    for (const Step& step : steps_) {
        value = static_cast<std::byte*>(value) + step.offset;
        value = step.member != nullptr                  ? step.member->in(value)
                : step.from->sort == TypeSort::optional ? step.from->held(value)
                                                        : element_at(*step.from, value, step.index);
        if (value == nullptr) return nullptr;
    }
    return static_cast<std::byte*>(value) + offset_;
}

} // namespace ontic::detail
