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

std::string SavedId::text() const {
    return name.empty() ? std::to_string(number) : std::string{name};
}

std::shared_ptr<IdRecord> IdRecord::make() { return std::make_shared<IdRecord>(); }

std::shared_ptr<IdRecord> IdRecord::living(const IdRecord* from,
                                           const std::function<bool(Entity)>& alive) {
    std::shared_ptr<IdRecord> record = make();
    if (from == nullptr) return record;
    from->for_each([&](Entity entity, SavedId id) {
        if (alive(entity)) record->add(entity, id);
    });
    record->surveyed = record->pairs.size();
    return record;
}

void IdRecord::add(Entity entity, SavedId id) {
    if (id.name.empty()) return pairs.add(entity.bits(), id.number);
    auto known = numbers_.find(id.name);
    if (known == numbers_.end()) {
        names_.push_back(nullptr);
        known = numbers_.emplace(id.name, first_name + names_.size() - 1).first;
        names_.back() = &known->first;
    }
    pairs.add(entity.bits(), known->second);
}

SavedId IdRecord::id_for(std::uint64_t number) const noexcept {
    if (number < first_name) return {number};
    return {0, *names_[static_cast<std::size_t>(number - first_name)]};
}

bool IdRecord::counts(std::uint64_t handle, std::uint64_t number) const {
    return !pairs.has_repeats() || (pairs.from_handle(handle)->number == number &&
                                    pairs.from_number(number)->handle == handle);
}

std::optional<SavedId> IdRecord::id_of(Entity entity) const {
    const std::optional<RunMap::Run> run = pairs.from_handle(entity.bits());
    if (!run || !counts(run->handle, run->number)) return std::nullopt;
    return id_for(run->number);
}

Entity IdRecord::entity_with(SavedId id) const {
    if (!id.name.empty()) {
        const auto known = numbers_.find(id.name);
        if (known == numbers_.end()) return {};
        id.number = known->second;
    }
    const std::optional<RunMap::Run> run = pairs.from_number(id.number);
    return run && counts(run->handle, run->number) ? Entity::from_bits(run->handle) : Entity{};
}

void IdRecord::for_each(const std::function<void(Entity, SavedId)>& visit) const {
    for (const RunMap::Run& run : pairs.runs()) {
        for (std::uint32_t i = 0; i != run.count; ++i) {
            // The same pair may have been added twice.
            if (pairs.has_repeats() &&
                (pairs.from_handle(run.handle + i)->before != run.before + i ||
                 !counts(run.handle + i, run.number + i)))
                continue;
            visit(Entity::from_bits(run.handle + i), id_for(run.number + i));
        }
    }
}

} // namespace ontic::detail
