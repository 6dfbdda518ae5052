#include "id_record.hpp"

#include <charconv>

namespace ontic::detail {

SavedId SavedId::of(std::string_view text) noexcept {
    std::uint64_t number = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool plain = fault == std::errc{} && end == text.data() + text.size() &&
                       (text[0] != '0' || text.size() == 1);
    return plain && number < limit ? SavedId{number} : SavedId{0, text};
}

Counted<IdRecord> IdRecord::filtered(const IdRecord* from,
                                     const std::function<bool(Entity)>& stays) {
    Counted<IdRecord> record = Counted<IdRecord>::make();
    if (from == nullptr) return record;
    from->for_each([&](Entity entity, SavedId id) {
        if (stays(entity)) record->pairs.add(entity.bits(), record->number_for(id));
    });
    record->surveyed = record->pairs.size();
    return record;
}

std::uint64_t IdRecord::number_for(SavedId id) {
    if (id.name.empty()) return id.number;
    auto known = numbers_.find(id.name);
    if (known == numbers_.end()) {
        names_.push_back(nullptr);
        known = numbers_.emplace(id.name, first_name + names_.size() - 1).first;
        names_.back() = &known->first;
    }
    return known->second;
}

std::uint64_t IdRecord::add(Entity entity, SavedId id) {
    if (entity_with(id)) pairs.allow_repeats();
    const std::uint64_t number = number_for(id);
    pairs.add(entity.bits(), number);
    return number;
}

Entity IdRecord::entity_with(SavedId id) const {
    if (!id.name.empty()) {
        const auto known = numbers_.find(id.name);
        if (known == numbers_.end()) return {};
        id.number = known->second;
    }
    const std::optional<RunMap::Run> run = pairs.from_number(id.number);
    return run ? Entity::from_bits(run->handle) : Entity{};
}

void IdRecord::for_each(const std::function<void(Entity, SavedId)>& visit) const {
    for (const RunMap::Run& run : pairs.runs()) {
        for (std::uint32_t i = 0; i != run.count; ++i)
            visit(Entity::from_bits(run.handle + i), id_for(run.number + i));
    }
}

} // namespace ontic::detail
