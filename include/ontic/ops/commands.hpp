#pragma once

#include <ontic/backend/skipped.hpp>
#include <ontic/core/detail/only_for_systems.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/ops/detail/change_queue.hpp>
#include <ontic/ops/hierarchy.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/ops/spawn.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>
#include <utility>

namespace ontic {

namespace detail {
class CommandList;
class Reprieve;
struct CommandsAccess;
} // namespace detail

/// Stands for an entity that `Commands::spawn` will make. Later commands of the same batch accept
/// it; anywhere else it is refused.
class SpawnToken {
private:
    friend class detail::CommandList;

    const detail::Change* spawn_ = nullptr;
    std::uint64_t batch_ = 0;
};

namespace detail {

/// The part of `Commands` that doesn't depend on its types.
class CommandList {
public:
    /// Whom a command is for.
    struct Target {
        Target(Entity handle) noexcept : entity(handle) {}
        Target(SpawnToken spawned) noexcept : token(spawned), is_token(true) {}

        Entity entity;
        SpawnToken token;
        bool is_token = false;
    };

    /// Runs one command. A spawn writes its new handle to `entity`.
    using Step = Result<void> (*)(void* backend, Entity& entity, void* value);

    /// The steps that all lists have. The value of the second is the parent.
    static constexpr std::size_t destroy_step = 0;
    static constexpr std::size_t set_parent_step = 1;

    /// Lets destroys wait for events. `make_room(context)` ends their wait early.
    struct Waiting {
        Reprieve& reprieve;
        void (*make_room)(void* context);
        void* context;
    };

    explicit CommandList(std::pmr::memory_resource* memory) noexcept : queue(memory, &skipped) {}
    CommandList(CommandList&& other) noexcept;
    CommandList& operator=(CommandList&& other) noexcept;
    ~CommandList() = default;

    SpawnToken spawn(const ChangeType& type, void* kind);
    void push(const ChangeType& type, const Target& target, void* value = nullptr);
    void destroy(const Target& target);
    void set_parent(const Target& child, const Target& parent);

    Result<void> apply(void* backend, const Step* steps, const Waiting* waiting);
    void clear() noexcept;

    SkippedCommands skipped;
    ChangeQueue queue;

private:
    [[nodiscard]] bool is_stale(const Target& target) const noexcept;

    std::uint64_t batch_ = 0; ///< Drawn for the batch's first token; 0 until then.
};

ONTIC_COLD Error unsupported_command(const Action& action) noexcept;

} // namespace detail

/// Changes to make later, to any backend: `destroy`, `set_parent`, and `spawn`, `set` and `erase`
/// for the listed kinds and components. They are listed because the queue doesn't know the backend
/// until `apply`. Queueing throws if memory runs out, and then queues nothing. Not thread-safe: use
/// one a thread.
template <class... Types>
class Commands {
    using Target = detail::CommandList::Target;

public:
    Commands() noexcept : Commands(std::pmr::get_default_resource()) {}
    explicit Commands(std::pmr::memory_resource* memory) noexcept : list_(memory) {}

    template <class K>
    SpawnToken spawn(K kind) {
        if constexpr (!check_listed<K>()) {
            return {};
        } else if constexpr (!detail::check_kind<K>()) {
            return {};
        } else {
            return list_.spawn(with_value<K, 0>, std::addressof(kind));
        }
    }

    /// `target` is an `Entity` or a `SpawnToken`, here and below.
    template <class C>
    void set(Target target, C value) {
        if constexpr (detail::check_component<C>()) {
            if constexpr (check_listed<C>())
                list_.push(with_value<C, 1>, target, std::addressof(value));
        }
    }

    template <class C>
    void erase(Target target) {
        if constexpr (detail::check_component<C>()) {
            if constexpr (check_listed<C>()) list_.push(erasure<C>, target);
        }
    }

    void destroy(Target target) { list_.destroy(target); }

    /// A null `Entity` as `parent` makes `child` a root.
    void set_parent(Target child, Target parent) { list_.set_parent(child, parent); }

    /// Runs the commands in order, exactly as the same calls would run one by one, and empties the
    /// queue. One that fails is skipped and the rest still run; the result is then the first error,
    /// and `skipped` has them all. An exception drops the remaining commands and is passed on.
    template <class B>
    Result<void> apply(B& backend) {
        if constexpr (detail::check_mutable<B>()) {
            return apply_to(backend, nullptr);
        } else {
            return detail::ill_formed();
        }
    }

    /// The commands that the latest `apply` skipped.
    [[nodiscard]] const SkippedCommands& skipped() const noexcept { return list_.skipped; }

    [[nodiscard]] std::size_t size() const noexcept { return list_.queue.size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Drops the commands without running them.
    void clear() noexcept { list_.clear(); }

private:
    friend struct detail::CommandsAccess;

    static constexpr std::size_t steps_a_type = 3;

    template <class B>
    Result<void> apply_to(B& backend, const detail::CommandList::Waiting* waiting) {
        static constexpr auto steps = steps_for<B>(std::index_sequence_for<Types...>{});
        return list_.apply(std::addressof(backend), steps.data(), waiting);
    }

    template <class T>
    static constexpr bool check_listed() noexcept {
        constexpr bool listed = detail::List<Types...>::template contains<T>;
        static_assert(listed, "ontic: add this type to the list in Commands<...>");
        return listed;
    }

    template <class T>
    static constexpr std::size_t step(std::size_t operation) noexcept {
        return 2 + steps_a_type * detail::first_true<std::is_same_v<T, Types>...> + operation;
    }

    template <class T, std::size_t Operation>
    static constexpr detail::ChangeType with_value = {.value = &detail::queued_value<T>,
                                                      .step = step<T>(Operation)};
    template <class C>
    static constexpr detail::ChangeType erasure = {.step = step<C>(2)};

    template <class B, std::size_t... I>
    static constexpr auto steps_for(std::index_sequence<I...> /*types*/) noexcept {
        std::array<detail::CommandList::Step, 2 + steps_a_type * sizeof...(I)> steps = {};
        steps[detail::CommandList::destroy_step] = [](void* backend, Entity& entity, void*) {
            return ontic::remove_from(*static_cast<B*>(backend), entity);
        };
        steps[detail::CommandList::set_parent_step] = &run_set_parent<B>;
        ((steps[step<Types>(0)] = &run_spawn<B, Types>, steps[step<Types>(1)] = &run_set<B, Types>,
          steps[step<Types>(2)] = &run_erase<B, Types>),
         ...);
        return steps;
    }

    // A listed type may be meant as a kind or as a component, so both steps are compiled, and what
    // the backend can't hold is refused when it is run. The casts undo those of `apply` and `push`.

    template <class B>
    static Result<void> run_set_parent([[maybe_unused]] void* backend,
                                       [[maybe_unused]] Entity& entity,
                                       [[maybe_unused]] void* value) {
        if constexpr (detail::holds_hierarchy<B>) {
            return ontic::set_parent(*static_cast<B*>(backend), entity,
                                     *static_cast<Entity*>(value));
        } else {
            return detail::unsupported_command(detail::set_parent_action);
        }
    }

    template <class B, class K>
    static Result<void> run_spawn([[maybe_unused]] void* backend, [[maybe_unused]] Entity& entity,
                                  [[maybe_unused]] void* value) {
        if constexpr (detail::SpawnsKind<B, K>) {
            auto id =
                ontic::spawn_into(*static_cast<B*>(backend), std::move(*static_cast<K*>(value)));
            if (!id) return std::move(id).error();
            entity = detail::Ids<B>::to_entity(*static_cast<B*>(backend), *id);
            return {};
        } else {
            return detail::unsupported_command(detail::spawn_kind_action<K>);
        }
    }

    template <class B, class C>
    static Result<void> run_set([[maybe_unused]] void* backend, [[maybe_unused]] Entity& entity,
                                [[maybe_unused]] void* value) {
        if constexpr (detail::Component<C> && !detail::is_link<C> &&
                      detail::Raw<B>::template supports<C>) {
            return ontic::set(*static_cast<B*>(backend), entity,
                              std::move(*static_cast<C*>(value)));
        } else {
            return detail::unsupported_command(detail::set_action<C>);
        }
    }

    template <class B, class C>
    static Result<void> run_erase([[maybe_unused]] void* backend, [[maybe_unused]] Entity& entity,
                                  void* /*value*/) {
        if constexpr (detail::Component<C>) {
            return ontic::erase<C>(*static_cast<B*>(backend), entity);
        } else {
            return {};
        }
    }

    detail::CommandList list_;
};

struct detail::CommandsAccess {
    template <class B, class... T>
    static Result<void> apply(Commands<T...>& commands, B& backend,
                              const CommandList::Waiting& waiting) {
        return commands.apply_to(backend, &waiting);
    }
};

template <class... T>
inline constexpr bool detail::only_for_systems<Commands<T...>> = true;

} // namespace ontic
