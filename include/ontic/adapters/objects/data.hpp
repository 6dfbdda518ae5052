#pragma once

#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace ontic {

namespace detail {
class ObjectRegistry;
struct ObjectAccess;
} // namespace detail

/// What Ontic keeps on one of an engine's objects: its handle, and the components that have no
/// mapping. The engine stores one with the object. Destroying it makes the handle dead.
class ObjectData {
public:
    ObjectData() noexcept = default;
    ObjectData(const ObjectData&) = delete;
    ObjectData& operator=(const ObjectData&) = delete;
    ~ObjectData() { forget(); }

    /// Makes the handle dead now, for an engine that destroys its objects later.
    void forget() noexcept;

    /// Null unless a backend knows the object.
    [[nodiscard]] Entity entity() const noexcept { return entity_; }

    /// The component, if it is kept here as plain data.
    template <class C>
    [[nodiscard]] C* find() const noexcept {
        return static_cast<C*>(find(detail::type_info_of<C>));
    }

private:
    friend class detail::ObjectRegistry;
    friend struct detail::ObjectAccess;

    struct Value {
        const detail::TypeInfo* type;
        std::string_view label;
        std::unique_ptr<void, void (*)(void*) noexcept> held;
    };

    [[nodiscard]] void* find(const detail::TypeInfo& type) const noexcept;
    /// These two destroy the old value last, since its destructor may use the backend.
    void put(Value value);
    void erase(const detail::TypeInfo& type) noexcept;

    std::vector<Value> values_;
    detail::ObjectRegistry* registry_ = nullptr;
    Entity entity_;
    bool named_ = false; ///< It has been given an empty `ObjectName`.
};

namespace detail {

struct ObjectAccess {
    using Value = ObjectData::Value;

    template <class C>
    static void set(ObjectData& data, C& value) {
        if constexpr (std::is_move_assignable_v<C>) {
            if (C* held = data.find<C>()) return void(*held = std::move(value));
        }
        data.put(
            {&type_info_of<C>,
             component_label<C>,
             {new C(std::move(value)), [](void* held) noexcept { delete static_cast<C*>(held); }}});
    }
    template <class C>
    static void erase(ObjectData& data) noexcept {
        data.erase(type_info_of<C>);
    }
    static std::vector<Value>& values(ObjectData& data) noexcept { return data.values_; }
    static bool& named(ObjectData& data) noexcept { return data.named_; }
};

/// Gives objects generational handles. A slot whose generations have run out is not used again.
class ObjectRegistry {
public:
    struct Slot {
        void* object = nullptr;
        ObjectData* data = nullptr; ///< Null while the slot is free.
        std::uint32_t generation = 0;
        std::uint32_t next_free = 0;
    };

    ObjectRegistry() noexcept = default;
    ObjectRegistry(const ObjectRegistry&) = delete;
    ObjectRegistry& operator=(const ObjectRegistry&) = delete;
    ~ObjectRegistry() { clear(); }

    /// The object's handle, which is made if it has none.
    Result<Entity> add(void* object, ObjectData& data);
    void remove(ObjectData& data) noexcept;
    void clear() noexcept;

    /// Null for a dead handle.
    [[nodiscard]] const Slot* find(Entity entity) const noexcept {
        const std::uint64_t index = EntityLayout::table_and_index(entity);
        if (index >= slots_.size()) return nullptr;
        const Slot& slot = slots_[static_cast<std::size_t>(index)];
        return slot.data != nullptr && slot.generation == EntityLayout::generation(entity)
                   ? &slot
                   : nullptr;
    }
    [[nodiscard]] bool owns(const ObjectData& data) const noexcept {
        return data.registry_ == this;
    }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::span<const Slot> slots() const noexcept { return slots_; }

private:
    std::vector<Slot> slots_;
    std::size_t size_ = 0;
    std::uint32_t first_free_ = EntityLayout::max_slots;
};

} // namespace detail

} // namespace ontic
