#include "saved_pointees.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

bool is_one_piece(const Type& type) noexcept {
    return type.copy != nullptr && type.assign != nullptr;
}

/// Whether all of a struct's members are public, and only some of those keep it from being copied.
/// The first member of a polymorphic class isn't at its start.
bool is_only_its_members(const Type& type) noexcept {
    const auto is_copied = [](const TypeMember& member) { return is_one_piece(member.type()); };
    return !type.listed && !type.counted && !std::ranges::all_of(type.members(), is_copied) &&
           type.members().front().offset == 0;
}

/// Whether its parts can be written one by one. Any other class may have rules that this breaks.
bool comes_apart(const Type& type) noexcept {
    if (type.sort == TypeSort::record) return is_only_its_members(type);
    if (type.sort == TypeSort::map) return type.naming.name.empty();
    if (type.sort == TypeSort::optional) return !type.constant;
    return type.indexed || type.sort == TypeSort::array || type.sort == TypeSort::tuple ||
           type.sort == TypeSort::variant;
}

/// A struct such as FILE. An old copy would have pointers to what its library has freed since.
bool is_of_c_library(const Type& type) {
    return type.plain && reaches(type, [](const Type& inner) {
               return same_type(*inner.identity, type_info_of<void*>) ||
                      same_type(*inner.identity, type_info_of<char*>);
           });
}

/// A raw pointer may lead to another piece, and a mutex or an atomic means that threads are at
/// work.
bool forbids_pieces(const Type& type) noexcept {
    if (is_one_piece(type)) return type.spelling.ends_with('*');
    return type.sort == TypeSort::opaque || (type.sort == TypeSort::record && !comes_apart(type));
}

bool is_rewound(const Type& type) {
    if (type.sort == TypeSort::opaque || type.empty) return false;
    if (is_one_piece(type)) return !is_of_c_library(type);
    return comes_apart(type) &&
           !reaches(type, &forbids_pieces, Parts::stored, SharedPointers::not_followed);
}

/// Calls `visit` for each piece of the value, and appends its shape to `shape`.
void for_each_piece(const Type& type, const void* value, std::uint64_t& shape,
                    const PartVisitor& visit) {
    if (is_one_piece(type)) return visit(type, value);
    const auto add_whole = [&](const Type& fixed, const void* at) {
        ValueHasher hasher;
        hasher.count_references_as([](Entity target, std::uint64_t) { return target.bits(); });
        shape = hasher.hash(fixed, at, shape);
    };
    if (!comes_apart(type)) return add_whole(type, value);

    const auto go_on = [&](const Type& part, const void* inner) {
        shape = combine(shape, 1);
        for_each_piece(part, inner, shape, visit);
    };
    if (type.sort == TypeSort::variant) shape = combine(shape, type.chosen(value));
    if (type.sort == TypeSort::map) {
        type.for_each(value, [&](const void* key, const void* mapped) {
            add_whole(type.key(), key);
            go_on(type.element(), mapped);
        });
    } else {
        visit_parts(type, value, go_on, Parts::stored);
    }
    shape = combine(shape, 0);
}

} // namespace

void SavedPointees::clear() noexcept {
    pieces_.clear();
    kept_.clear();
    objects_.clear();
}

const SavedPointees::Traits& SavedPointees::traits_of(const Type& type) {
    if (const auto known = traits_.find(&type); known != traits_.end()) return known->second;
    const auto is_mutable = [](const Type& inner) {
        return inner.owner != nullptr && !inner.constant;
    };
    return traits_[&type] = {keep_alive(type), reaches(type, is_mutable, Parts::stored),
                             is_rewound(type)};
}

bool SavedPointees::is_needed_for(const Type& type) { return traits_of(type).leads_to_mutable; }

void SavedPointees::copy() {
    for (std::size_t i = 0; i != objects_.size(); ++i) {
        const SharedObjects::Object& object = objects_[i];
        if (!object.writable || !traits_of(*object.type).rewound) continue;
        for_each_piece(*object.type, object.owner.get(), kept_.emplace_back(Kept{i, 0}).shape,
                       [&](const Type& type, const void* piece) {
                           pieces_.push_back(ValueBuffer::copy_of(type, piece));
                       });
    }
}

Result<void> SavedPointees::stage(std::vector<Staged>& staged) const {
    staged.reserve(pieces_.size());
    for (const Kept& kept : kept_) {
        const SharedObjects::Object& object = objects_[kept.object];
        std::uint64_t shape = 0;
        for_each_piece(*object.type, object.owner.get(), shape,
                       [&](const Type& type, const void* piece) {
                           // Sound: some pointer to the object isn't const.
                           staged.push_back({&type, const_cast<void*>(piece), {}});
                       });
        if (shape == kept.shape) continue;
        return Error::join(ErrorCode::unsupported,
                           {"a shared ", object.type->name(),
                            " can't be copied, and has changed in a part that can't be assigned, "
                            "such as a std::unique_ptr or a list of those; make it copyable, or "
                            "keep it in a resource that is ontic::NotRewound"});
    }
    for (std::size_t i = 0; i != staged.size(); ++i)
        staged[i].value = ValueBuffer::copy_of(*staged[i].type, pieces_[i].get());
    return {};
}

Result<void> SavedPointees::commit(const std::vector<Staged>& staged) noexcept {
    Result<void> outcome;
    for (const Staged& piece : staged) {
        const Result<void> assigned =
            catch_all([&] { piece.type->assign(piece.target, piece.value.get()); });
        if (outcome && !assigned) {
            outcome = Error::join(assigned.error().code(),
                                  {"all is back but a shared ", piece.type->name(), ": ",
                                   assigned.error().message()});
        }
    }
    return outcome;
}

} // namespace ontic::detail
