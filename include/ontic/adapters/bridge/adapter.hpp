#pragma once

#include <ontic/adapters/bridge/source.hpp>
#include <ontic/adapters/bridge/staging.hpp>
#include <ontic/adapters/bridge/world.hpp>
#include <ontic/backend/adapter.hpp>
#include <ontic/query/detail/typed_functions.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

// The one adapter for every engine behind the C interface.

template <class Engine>
struct ontic::Adapter<ontic::bridge::World<Engine>> {
    using Backend = bridge::World<Engine>;
    using Id = Entity;

    static constexpr bool finds_dead_ids = true;

    static std::uint64_t to_bits(Entity entity) noexcept { return entity.bits(); }
    static Entity from_bits(std::uint64_t bits) noexcept { return Entity::from_bits(bits); }

    template <class... Part>
    static Result<Entity> spawn(Backend& world, Part&&... parts) {
        detail::Staging<Engine, Part...> staging{world.connection_};
        Entity entity;
        const Result<void> done =
            staging.put_only(parts...).and_then([&] { return staging.staged.spawn(&entity); });
        if (!done) return done.error();
        return entity;
    }

    template <class... Part>
    static Result<void> fill(Backend& world, Entity entity, Part&&... parts) {
        detail::Staging<Engine, Part...> staging{world.connection_};
        return staging.put_only(parts...).and_then([&] { return staging.staged.fill(entity); });
    }

    template <class... Part, class Give>
    static Result<void> spawn_n(Backend& world, std::size_t count, Entity* ids, Give& give) {
        if (count == 0) return {};
        detail::Staging<Engine, Part...> staging{world.connection_};
        if (Result<void> ready = staging.staged.reserve(count); !ready) return ready;
        for (std::size_t row = 0; row != count; ++row) {
            const auto sink = [&](Part&&... parts)
                                  ONTIC_INLINE_LAMBDA { staging.put(row, parts...); };
            if (Result<void> given = give(row, sink); !given) return given;
        }
        return staging.staged.spawn(ids);
    }

    static Result<void> destroy(Backend& world, Entity entity) {
        return world.connection_.despawn(entity);
    }
    static bool alive(const Backend& world, Entity entity) noexcept {
        return world.connection_.api().alive(world.connection_.handle(), entity.bits());
    }

    template <class C>
    static Result<void> set(Backend& world, Entity entity, C value) {
        return store(world, entity, detail::foreign_type<Engine, C>,
                     detail::cell_writer<Engine, C, detail::Overwritable<C>>,
                     std::addressof(value));
    }

    template <class C>
    static bool has(Backend& world, Entity entity) {
        return world.connection_.find(entity, column_of<C>(world), false) != nullptr;
    }
    // Sound, twice: the column is C's, and Rust has its cells aligned. No tag is looked for.
    template <class C>
        requires(!detail::Converted<Engine, C>)
    static C* find(Backend& world, Entity entity) {
        return static_cast<C*>(value_in(world, entity, column_of<C>(world), false));
    }
    template <class C>
        requires(!detail::Converted<Engine, C>)
    static C* edit(Backend& world, Entity entity) {
        return static_cast<C*>(value_in(world, entity, column_of<C>(world), true));
    }
    template <class C>
        requires detail::Converted<Engine, C>
    static std::optional<C> read(Backend& world, Entity entity) {
        const detail::ForeignColumn& column = column_of<C>(world);
        const std::byte* cell = world.connection_.find(entity, column, false);
        if (cell == nullptr) return std::nullopt;
        return detail::ConvertedCell<Engine, C>::read(column, cell);
    }

    template <class C>
    static Result<void> erase(Backend& world, Entity entity) {
        return world.connection_.remove(entity, column_of<C>(world));
    }

    template <class F>
    static void for_each_id(Backend& world, F visit) {
        const detail::Connection& to = world.connection_;
        detail::abi::TableView rows;
        std::byte* no_column = nullptr;
        for (std::uint64_t position = 0;
             to.api().next_table(to.handle(), {}, true, &position, &rows, &no_column);) {
            for (const std::uint64_t bits : std::span{rows.entities, rows.count})
                visit(from_bits(bits));
        }
    }

    static std::size_t component_count(Backend& world, Entity entity) {
        const detail::Connection& to = world.connection_;
        std::size_t count = to.api().component_count(to.handle(), entity.bits());
        // To an engine without a hierarchy, the links are ordinary components.
        if constexpr (!detail::Converted<Engine, Parent>) {
            count -= has<Parent>(world, entity) ? 1U : 0U;
            count -= has<detail::Children>(world, entity) ? 1U : 0U;
        }
        return count;
    }

    /// A converted component counts as its Rust type.
    template <class C>
    static std::uint64_t type_id(Backend& world) {
        return column_of<C>(world).stored.token;
    }
    /// Also those that only Rust knows.
    static void for_each_other_id(Backend& world, std::span<const std::uint64_t> known,
                                  const detail::NameVisitor& visit) {
        world.connection_.for_each_other(known, visit);
    }

    /// A C++ type gets the column that typed code would give it, unless that converts it.
    static bool stores_by_type(const ComponentType& type) noexcept {
        return type.lifetime().move != nullptr;
    }
    static void* find_by_type(Backend& world, Entity entity, const ComponentType& type) {
        return value_in(world, entity, column_of(world, type), false);
    }
    static Result<void> set_by_type(Backend& world, Entity entity, const ComponentType& type,
                                    void* from) {
        return store(world, entity, world.connection_.foreign(type), detail::CellWriter::of(type),
                     from);
    }
    static Result<void> erase_by_type(Backend& world, Entity entity, const ComponentType& type) {
        return world.connection_.remove(entity, column_of(world, type));
    }
    static std::uint64_t id_by_type(Backend& world, const ComponentType& type) {
        if (type.role == ComponentType::Role::parent) return type_id<Parent>(world);
        if (type.role == ComponentType::Role::children) return type_id<detail::Children>(world);
        return column_of(world, type).stored.token;
    }

    template <class C>
    static constexpr const void* native_type = &detail::foreign_type<Engine, C>;
    template <class T>
    using Loan = detail::ConvertedLoan<Backend, Engine, T>;
    static BlockSource& open_blocks(Backend& world, const QueryRequest& request,
                                    std::pmr::memory_resource& memory) {
        const auto reserved = [](void* held, Entity entity) {
            return detail::Deferral<Backend>::reserved(*static_cast<Backend*>(held), entity);
        };
        return detail::open_foreign_blocks(world.connection_, request, reserved, memory);
    }

    static std::optional<Entity> parent(Backend& world, Entity child)
        requires detail::Converted<Engine, Parent>
    {
        const std::optional<Parent> link = read<Parent>(world, child);
        return link ? std::optional{link->entity} : std::nullopt;
    }
    static Result<void> set_parent(Backend& world, Entity child, std::optional<Entity> above,
                                   std::size_t position)
        requires detail::Converted<Engine, Parent>
    {
        return world.connection_.set_parent(child, above.value_or(Entity{}), position);
    }
    template <class F>
        requires detail::Converted<Engine, Parent>
    static void for_each_child(Backend& world, Entity entity, F visit) {
        for (const std::uint64_t bits : children(world, entity)) visit(from_bits(bits));
    }
    static bool has_children(Backend& world, Entity entity) {
        return !children(world, entity).empty();
    }

    static Context& context(Backend& world) noexcept { return world.connection_.context; }

private:
    template <class, class, class>
    friend class detail::ConvertedLoan;

    template <class C>
    ONTIC_INLINE static const detail::ForeignColumn& column_of(Backend& world) {
        return world.connection_.column(detail::foreign_type<Engine, C>);
    }
    static const detail::ForeignColumn& column_of(Backend& world, const ComponentType& type) {
        return world.connection_.column(world.connection_.foreign(type));
    }

    ONTIC_INLINE static void* value_in(Backend& world, Entity entity,
                                       const detail::ForeignColumn& column, bool writes) noexcept {
        std::byte* const cell = world.connection_.find(entity, column, writes);
        return cell != nullptr ? column.value(cell) : nullptr;
    }

    ONTIC_INLINE static Result<void> store(Backend& world, Entity entity,
                                           const detail::ForeignType& type,
                                           const detail::CellWriter& writer, void* from) {
        const detail::ForeignColumn& column = world.connection_.column(type);
        std::byte* const cell = world.connection_.find(entity, column, true);
        if (cell == nullptr)
            return detail::StagedColumns::insert(world.connection_, entity, type, writer, from);
        // What the old value releases may use the backend.
        std::optional<typename detail::Deferral<Backend>::Scope> running;
        if (!writer.lifetime->plain) running.emplace(world);
        writer.replace(column, cell, from);
        return {};
    }

    static std::span<const std::uint64_t> children(Backend& world, Entity entity) noexcept {
        const auto list =
            world.connection_.api().children(world.connection_.handle(), entity.bits());
        return {list.data, list.size};
    }
};
