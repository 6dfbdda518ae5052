#include "box.hpp"
#include "rust_layout.hpp"

#include <ontic/adapters/bridge/connection.hpp>

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>
#include <string>

namespace ontic::detail {

namespace {

Error error_of(const abi::Failure& failure) noexcept {
    constexpr ErrorCode codes[] = {ErrorCode::type_conflict, ErrorCode::unsupported,
                                   ErrorCode::busy, ErrorCode::exception};
    return {codes[failure.kind], {failure.text, failure.size}};
}

/// Makes a call that changes the world, and then destroys what that has dropped.
template <class Function, class... Argument>
Result<void> change(Function function, Argument... arguments) {
    const Graveyard graveyard;
    abi::Failure failure;
    if (function(arguments..., &failure)) return {};
    return error_of(failure);
}

/// A type in the form that Rust takes.
class Described {
public:
    explicit Described(const ForeignType& type)
        : name_(bound_name(type)), shape_(cell_layout(type)) {
        add(shape_, {}, 0);
        for (const Leaf& leaf : leaves)
            flat_.push_back({abi::slice_of(leaf.path), abi::slice_of(leaf.type_name), leaf.offset});
        description = {
            abi::slice_of(name_),
            {flat_.data(), flat_.size()},
            shape_.size,
            shape_.alignment,
            combine_all(type.type->signature, reinterpret_cast<std::uintptr_t>(type.type)),
            type.form};
    }

    struct Leaf {
        std::string path;
        std::string type_name;
        std::size_t offset;
        std::size_t size;
    };
    std::vector<Leaf> leaves;
    abi::Description description = {};

private:
    void add(const RustLayout& layout, const std::string& path, std::size_t offset) {
        if (std::string type_name = layout.leaf_name(); !type_name.empty()) {
            leaves.push_back({path, std::move(type_name), offset, layout.size});
        } else if (layout.sort == RustLayout::Sort::array) {
            const RustLayout& element = layout.members[0];
            for (std::size_t i = 0; i != layout.size / element.size; ++i)
                add(element, path + "[" + std::to_string(i) + "]", offset + i * element.size);
        } else {
            for (const RustLayout& member : layout.members)
                add(member, std::string{path}.append(path.empty() ? "" : ".").append(member.field),
                    offset + member.offset);
        }
    }

    std::string name_;
    RustLayout shape_;
    std::vector<abi::Leaf> flat_;
};

} // namespace

void ForeignColumn::read(const std::byte* cell, void* native) const noexcept {
    for (const Move& move : moves)
        std::memcpy(static_cast<std::byte*>(native) + move.native, cell + move.cell, move.size);
}

void ForeignColumn::write(const void* native, std::byte* cell) const noexcept {
    for (const Move& move : moves)
        std::memcpy(cell + move.cell, static_cast<const std::byte*>(native) + move.native,
                    move.size);
}

struct Connection::Known {
    /// Fills in a new column from what Rust has bound to its name.
    void bind(ForeignColumn& column, const abi::Stored& stored, const Described& described,
              const std::vector<std::size_t>& offsets) const {
        const bool converted = column.type->form == abi::Form::converted;
        for (const ForeignColumn& other : columns) {
            if (!other.known() || other.stored.token != stored.token || converted ||
                other.type->form == abi::Form::converted)
                continue;
            column.fault = Error::join(ErrorCode::type_conflict,
                                       {"two C++ components are named ", bound_name(*column.type),
                                        ", which is bound to a Rust type; give one a name<>"});
            return;
        }
        column.stored = stored;
        for (std::size_t i = 0; converted && i != offsets.size(); ++i) {
            const ForeignColumn::Move move{described.leaves[i].offset, offsets[i],
                                           described.leaves[i].size};
            ForeignColumn::Move* last = column.moves.empty() ? nullptr : &column.moves.back();
            if (last != nullptr && last->native + last->size == move.native &&
                last->cell + last->size == move.cell) {
                last->size += move.size;
            } else {
                column.moves.push_back(move);
            }
        }
    }

    std::mutex mutex;
    std::deque<ForeignColumn> columns;
    /// Of those without typed code, each with its owner if it was defined at run time.
    std::deque<std::pair<ForeignType, std::shared_ptr<const void>>> types;
    Result<void> first_fault;
    /// Stands for any type that is first met while there is no world to ask.
    ForeignColumn unreachable;
};

Connection::Connection(bridge::Handle* handle)
    : handle_(handle), api_(handle->api), known_(std::make_unique<Known>()) {
    known_->unreachable.fault =
        Error{ErrorCode::busy, "Rust is using the world, and hasn't lent it for this call"};
}

Connection::~Connection() {
    // Destructors may call back. Entities go first, while resources are still there.
    if (handle_->given) api_->close(handle_);
    ContextAccess::clear(context);
    api_->free(handle_);
}

Result<void> Connection::check(const bridge::Handle* handle, std::string_view engine) noexcept {
    if (handle == nullptr)
        return Error::join(ErrorCode::invalid_argument, {"ontic: Rust gave no ", engine, " world"});
    if (handle->api->version != abi::version) {
        return Error{ErrorCode::unsupported, "ontic: the Rust crate and the C++ library are of "
                                             "different versions; take both from one release"};
    }
    const std::string_view given{handle->api->engine.data, handle->api->engine.size};
    if (given == engine) return {};
    return Error::join(ErrorCode::invalid_argument,
                       {"ontic: Rust gave a world of ", given, ", not of ", engine});
}

ForeignColumn* Connection::find_column(const TypeInfo& type, abi::Form form) noexcept {
    ForeignColumn* column = bucket(type).load(std::memory_order_acquire);
    while (column != nullptr &&
           !(same_type(*column->type->type, type) && column->type->form == form))
        column = column->next;
    return column;
}

const ForeignType& Connection::foreign(const ComponentType& type) {
    const abi::Form form = type.lifetime().plain ? abi::Form::plain : abi::Form::boxed;
    if (const ForeignColumn* found = find_column(*type.identity, form)) return *found->type;
    const std::scoped_lock lock{known_->mutex};
    for (const auto& [known, owner] : known_->types) {
        if (known.type == type.identity) return known;
    }
    const bool named = type.role == ComponentType::Role::field;
    const auto origin = type.role == ComponentType::Role::kind_tag ? ForeignType::Origin::kind
                        : named                                    ? ForeignType::Origin::field
                                                                   : ForeignType::Origin::type;
    const ForeignType made = {type.identity, type.naming.name, origin, form,
                              type.is_tag(), type.type,        named};
    return known_->types.emplace_back(made, type.is_defined() ? type.info->owner->lock() : nullptr)
        .first;
}

ForeignColumn& Connection::search(const ForeignType& type) {
    if (ForeignColumn* found = find_column(*type.type, type.form)) return *found;
    const std::scoped_lock lock{known_->mutex};
    if (ForeignColumn* found = find_column(*type.type, type.form)) return *found;

    const Described described{type};
    std::vector<std::size_t> offsets(described.leaves.size());
    abi::Stored stored;
    abi::Failure failure;
    ForeignColumn column;
    column.type = &type;
    column.backend = &lent_backend;
    if (std::ranges::any_of(known_->columns, [&](const ForeignColumn& other) {
            return same_type(*other.type->type, *type.type);
        })) {
        column.fault =
            Error::join(ErrorCode::type_conflict,
                        {"a DynamicSchema doesn't know how this engine stores ", bound_name(type),
                         "; add the type where the adapter and its Conversion have been "
                         "included"});
    } else if (api_->look_up(handle_, &described.description, offsets.data(), &stored, &failure)) {
        known_->bind(column, stored, described, offsets);
    } else if (failure.kind == abi::Failure::busy) {
        return known_->unreachable;
    } else {
        column.fault = error_of(failure);
    }
    if (known_->first_fault) known_->first_fault = column.fault;
    column.next = bucket(*type.type).load(std::memory_order_relaxed);
    ForeignColumn& added = known_->columns.emplace_back(std::move(column));
    bucket(*type.type).store(&added, std::memory_order_release);
    return added;
}

Result<void> Connection::declare(ForeignColumn& column) {
    if (!column.fault) return column.fault;
    const Described described{*column.type};
    return change(api_->declare, handle_, &described.description, &column.stored);
}

Result<void> Connection::status() const {
    const std::scoped_lock lock{known_->mutex};
    return known_->first_fault;
}

Result<void> Connection::spawn(abi::Spawn& job) { return change(api_->spawn, handle_, &job); }

Result<void> Connection::insert(Entity entity, const abi::Part& part, bool& taken) {
    return change(api_->insert, handle_, entity.bits(), part.token, part.cells, &taken);
}

Result<void> Connection::remove(Entity entity, const ForeignColumn& of) {
    if (!of.known()) return of.fault;
    return change(api_->remove, handle_, entity.bits(), of.stored.token);
}

Result<void> Connection::despawn(Entity entity) {
    return change(api_->despawn, handle_, entity.bits());
}

Result<void> Connection::set_parent(Entity child, Entity parent, std::size_t position) {
    return change(api_->set_parent, handle_, child.bits(), parent.bits(), position);
}

void Connection::for_each_other(std::span<const std::uint64_t> known,
                                const NameVisitor& visit) const {
    std::vector<std::uint32_t> tokens;
    for (const std::uint64_t token : known) tokens.push_back(static_cast<std::uint32_t>(token));
    std::string text;
    const auto ask = [&] {
        return api_->other_components(handle_, {tokens.data(), tokens.size()}, text.data(),
                                      text.size());
    };
    text.resize(ask());
    if (!text.empty()) ask();
    for (std::size_t at = 0; at < text.size(); at = text.find('\0', at) + 1)
        visit(text.c_str() + at);
}

} // namespace ontic::detail
