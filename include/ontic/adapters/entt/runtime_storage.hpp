#pragma once

#include <ontic/adapters/entt/version.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/component_type.hpp>

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <utility>
#include <vector>

// The storage of a component that was defined at run time. A registry makes storages only for C++
// types, so all of these are storages of one tag, each under an id of its own.

namespace ontic {

/// Stands for any component that was defined at run time, where EnTT wants a type:
/// `registry.on_update<ontic::RuntimeComponent>(entt::hashed_string{"ontic:Mana"})`.
struct RuntimeComponent {};

namespace detail {

/// To EnTT's templates it holds tags, and its `value(entity)` gives the real one. Each value keeps
/// its address, since only pointers are moved.
template <class Id, class Allocator>
class EnttRuntimeStorage : public entt::basic_storage<RuntimeComponent, Id, Allocator> {
    using Tags = entt::basic_storage<RuntimeComponent, Id, Allocator>;
    using Iterator = typename Tags::base_type::iterator;

public:
    explicit EnttRuntimeStorage(const Allocator& allocator) : Tags{allocator} {}
    EnttRuntimeStorage(const EnttRuntimeStorage&) = delete;
    EnttRuntimeStorage& operator=(const EnttRuntimeStorage&) = delete;
    ~EnttRuntimeStorage() override { EnttRuntimeStorage::pop_all(); }

    /// Null until Ontic has used it.
    [[nodiscard]] const ComponentType* component() const noexcept { return type_; }
    /// Precondition: it is empty.
    void hold(const ComponentType& type) noexcept {
        owner_ = type.info->owner->lock();
        type_ = &type;
    }

    /// Moves from the value. Precondition: the entity has none.
    void emplace(Id id, void* from) {
        add(id, false, [&](void* place) { type_->lifetime().move(place, from); });
    }
    /// The tags' own would add no values.
    template <class... Argument>
    void insert(Argument&&...) = delete;

protected:
    /// For `push`. Like EnTT's own, it adds nothing if it can't make the value.
    Iterator try_emplace(Id id, bool force_back, const void* value) override {
        if (type_ == nullptr || (value != nullptr && type_->lifetime().copy == nullptr))
            return this->end();
        return add(id, force_back, [&](void* place) {
            value != nullptr ? type_->lifetime().copy(place, value)
                             : type_->lifetime().construct(place, 1);
        });
    }

    /// A value is destroyed last, since that may use the registry.
    void pop(Iterator first, Iterator last) override {
        for (; first != last; ++first) {
            void* const value = std::exchange(values_[this->index(*first)], values_.back());
            values_.pop_back();
            Tags::pop(first, first + 1);
            release(value);
        }
    }
    void pop_all() override {
        while (!this->empty()) EnttRuntimeStorage::pop(this->begin(), this->begin() + 1);
    }

private:
    [[nodiscard]] const void* get_at(std::size_t place) const override { return values_[place]; }
    void swap_or_move(std::size_t a, std::size_t b) override { std::swap(values_[a], values_[b]); }

    template <class Build>
    Iterator add(Id id, bool force_back, Build build) {
        const Lifetime& lifetime = type_->lifetime();
        void* const value = memory_.allocate(lifetime.size(), lifetime.alignment());
        Guard unbuilt{[&] { memory_.deallocate(value, lifetime.size(), lifetime.alignment()); }};
        build(value);
        unbuilt.dismiss();
        Guard unlisted{[&] {
            values_.resize(this->size());
            release(value);
        }};
        values_.push_back(value);
        const Iterator added = Tags::try_emplace(id, force_back, nullptr);
        unlisted.dismiss();
        return added;
    }

    void release(void* value) noexcept {
        const Lifetime& lifetime = type_->lifetime();
        if (lifetime.destroy != nullptr) lifetime.destroy(value);
        memory_.deallocate(value, lifetime.size(), lifetime.alignment());
    }

    const ComponentType* type_ = nullptr;
    std::shared_ptr<const void> owner_;
    std::pmr::unsynchronized_pool_resource memory_;
    std::vector<void*> values_; ///< In the order of the entities.
};

} // namespace detail

} // namespace ontic

// Not `storage_type`, which a game may have specialised for every type.
template <class Id, class Allocator>
struct entt::storage_for<ontic::RuntimeComponent, Id, Allocator> {
    using type = entt::sigh_mixin<ontic::detail::EnttRuntimeStorage<Id, Allocator>>;
};
template <class Id, class Allocator>
struct entt::storage_for<const ontic::RuntimeComponent, Id, Allocator> {
    using type = const entt::storage_for_t<ontic::RuntimeComponent, Id, Allocator>;
};

namespace ontic::detail {

/// A storage's id is the hash of "ontic:" and its label, so that it is no C++ type's. While a
/// namesake has entities under that id, a component takes the next one.
template <class Registry>
struct EnttRuntimeStorages {
    using Storage = typename Registry::template storage_for_type<RuntimeComponent>;

    /// Null for any other storage.
    static Storage* from(typename Registry::common_type& set) noexcept {
        return entt_info(set) == entt::type_id<RuntimeComponent>() ? static_cast<Storage*>(&set)
                                                                   : nullptr;
    }

    /// Null if there is none. It only reads.
    static Storage* find(Registry& registry, const ComponentType& type) noexcept {
        for (entt::id_type id = first_id(type); auto* set = registry.storage(id); ++id) {
            Storage* const storage = from(*set);
            const ComponentType* const held = storage != nullptr ? storage->component() : nullptr;
            if (held != nullptr && held->identity == type.identity) return storage;
        }
        return nullptr;
    }

    /// An empty one is taken over with its listeners, as when the types have been loaded again.
    static Storage& find_or_make(Registry& registry, const ComponentType& type) {
        if (Storage* const known = find(registry, type)) return *known;
        entt::id_type id = first_id(type);
        for (; auto* set = registry.storage(id); ++id) {
            const Storage* const other = from(*set);
            if (other != nullptr && other->empty() &&
                (other->component() == nullptr || other->component()->label() == type.label()))
                break;
        }
        registry.ctx().template emplace<Context>(); // as for any storage
        Storage& storage = registry.template storage<RuntimeComponent>(id);
        storage.hold(type);
        return storage;
    }

private:
    /// Goes on from the prefix as `hashed_string` would, without joining the two.
    static entt::id_type first_id(const ComponentType& type) noexcept {
        constexpr auto prime =
            static_cast<entt::id_type>(sizeof(entt::id_type) == 4 ? 16'777'619 : 1'099'511'628'211);
        entt::id_type id = entt::hashed_string::value("ontic:");
        for (const char c : type.label()) id = (id ^ static_cast<entt::id_type>(c)) * prime;
        return id;
    }
};

} // namespace ontic::detail
