#pragma once

#include <ontic/query/any_block.hpp>
#include <ontic/query/detail/typed_functions.hpp>
#include <ontic/type/type_of.hpp>

#include <concepts>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace ontic {

class AnyBackend;

namespace detail {

class BoundBackend;
struct PreparedPath;

template <class S>
inline constexpr bool is_schema = std::is_same_v<S, DynamicSchema>;
template <class... Entry>
inline constexpr bool is_schema<Schema<Entry...>> = true;

template <class S>
concept AnySchema = is_schema<S>;

/// Makes an AnyBackend that has only the code for one use.
template <SchemaUse Use>
struct For {};

} // namespace detail

/// A path such as "Position.x" that has been looked up once; see `AnyBackend::path`.
class AnyPath {
public:
    /// Of the value that it leads to.
    [[nodiscard]] const Type& type() const noexcept;

private:
    friend class AnyBackend;
    AnyPath() = default;

    /// Unless the first is null, the value of that type lies at `offset_` in what `find_` gives.
    const detail::TypeInfo* direct_ = nullptr;
    const detail::BackendFunctions* functions_ = nullptr;
    detail::ComponentFunctions::Find find_ = nullptr;
    const ComponentType* component_ = nullptr;
    std::size_t offset_ = 0;
    std::shared_ptr<const detail::PreparedPath> prepared_;
};

/// A backend and a schema, with their types erased. It reaches components, kinds and resources by
/// the names that they have in saves, and follows the rules of the typed operations: a failure
/// changes nothing, observers and tracking see each write, and in a query a structural change is
/// queued.
///
/// It refers to the backend, which must stay where it is. It sees what is later added to a
/// DynamicSchema, and may outlive that. Copies are cheap.
class AnyBackend {
public:
    /// If the backend is const, each write fails.
    template <class B, detail::AnySchema S>
    AnyBackend(B& backend, const S& schema) noexcept
        : AnyBackend(backend, schema, detail::For<detail::SchemaUse::edit>{}) {}

    template <class B, class... Entry, detail::SchemaUse Use>
    AnyBackend(B& backend, Schema<Entry...> /*schema*/, detail::For<Use> /*use*/) noexcept
        : AnyBackend(erased<Use>(backend),
                     detail::schema_part<Use, detail::List<std::remove_const_t<B>>, Entry...>,
                     Use != detail::SchemaUse::hash) {}
    template <class B, detail::SchemaUse Use>
    AnyBackend(B& backend, const DynamicSchema& schema, detail::For<Use> /*use*/) noexcept
        : AnyBackend(erased<Use>(backend), schema, own_functions<std::remove_const_t<B>, Use>()) {}

    AnyBackend(const AnyBackend& other) noexcept;
    AnyBackend& operator=(const AnyBackend& other) noexcept;
    ~AnyBackend();

    /// Fails if the schema is faulty, or lacks code that this backend needs. So does all else.
    [[nodiscard]] Result<void> status() const;

    /// An entity of that kind, with its defaults.
    Result<Entity> spawn(std::string_view kind);
    /// An entity without components.
    Result<Entity> create();
    /// With its descendants.
    Result<void> destroy(Entity entity);
    [[nodiscard]] bool alive(Entity entity) const;

    /// Gives the entity that component, with its defaults. One that it has already stays as it is.
    Result<void> add(Entity entity, std::string_view component);
    /// Succeeds if it is absent already.
    Result<void> erase(Entity entity, std::string_view component);
    /// False also for a dead entity, and for a name that the schema lacks. A kind's name asks
    /// whether the entity is of that kind.
    [[nodiscard]] bool has(Entity entity, std::string_view component) const;

    /// A path is a component's name or "Kind.field", and then any members and indices, as in
    /// "Bag.items[2].count". A prepared one serves any AnyBackend, and saves the lookup.
    [[nodiscard]] Result<AnyPath> path(std::string_view text) const;

    /// A copy of the value there. `T` may be another type than the value's, if nothing is lost: one
    /// number for another, or a number or a name for an enum.
    template <class T>
    [[nodiscard]] ONTIC_INLINE Result<T> get(Entity entity, const AnyPath& path) const {
        if constexpr (std::is_trivially_copyable_v<T>) {
            if (path.direct_ == &detail::type_info_of<T> && path.functions_ == target_.functions) {
                const void* found = path.find_(target_.backend, entity, *path.component_);
                if (found != nullptr) [[likely]] {
                    return detail::as<T>(static_cast<const std::byte*>(found) + path.offset_);
                }
            }
        }
        return get_slowly<T>(entity, path);
    }
    template <class T>
    [[nodiscard]] Result<T> get(Entity entity, std::string_view text) const {
        const Result<AnyPath> found = path(text);
        if (!found) return found.error();
        return get_slowly<T>(entity, *found);
    }

    /// Writes the value there, converted as for `get`; `std::nullopt` empties an optional. The
    /// entity must have the component, unless the path is the whole of that.
    template <class T>
    Result<void> set(Entity entity, const AnyPath& path, T value) {
        Given<T> given(std::move(value));
        return set_value(entity, path, type_of<Given<T>>(), std::addressof(given));
    }
    template <class T>
    Result<void> set(Entity entity, std::string_view text, T value) {
        const Result<AnyPath> found = path(text);
        if (!found) return found.error();
        return set(entity, *found, std::move(value));
    }

    // The same for a caller that has only a Type. The first assigns to a value of that type, and
    // the second moves from one.
    Result<void> get_value(Entity entity, const AnyPath& path, const Type& type, void* value) const;
    Result<void> set_value(Entity entity, const AnyPath& path, const Type& type, void* from);

    // The same for resources, whose paths start with a resource's name.
    Result<void> add_resource(std::string_view resource);
    [[nodiscard]] bool has_resource(std::string_view resource) const;
    template <class T>
    [[nodiscard]] Result<T> get_resource(std::string_view text) const {
        T value{};
        const Result<void> got = get_resource_value(text, type_of<T>(), std::addressof(value));
        if (!got) return got.error();
        return value;
    }
    template <class T>
    Result<void> set_resource(std::string_view text, T value) {
        Given<T> given(std::move(value));
        return set_resource_value(text, type_of<Given<T>>(), std::addressof(given));
    }
    Result<void> get_resource_value(std::string_view text, const Type& type, void* value) const;
    Result<void> set_resource_value(std::string_view text, const Type& type, void* from);

    /// Calls `visit(block)` for the entities that match, as one running query. A term is a
    /// component's name, which may follow "const", "optional", "optional const", "with" or
    /// "without". A kind is asked for as "Kind<Name>".
    Result<void> each_block(std::span<const std::string_view> terms,
                            const std::function<void(const AnyBlock&)>& visit) const;
    Result<void> each_block(std::initializer_list<std::string_view> terms,
                            const std::function<void(const AnyBlock&)>& visit) const;

private:
    friend class detail::BoundBackend;

    struct Erased {
        void* backend;
        const detail::BackendFunctions* functions;
        bool writable;
    };

    template <class T>
    using Given = std::conditional_t<std::is_convertible_v<T, std::string_view>, std::string, T>;

    template <detail::SchemaUse Use, class B>
    static Erased erased(B& backend) noexcept {
        constexpr bool writes = Use >= detail::SchemaUse::load && !std::is_const_v<B>;
        return {std::addressof(detail::for_reading(backend)),
                &detail::functions_of<std::remove_const_t<B>, writes>(), writes};
    }

    /// A backend that lists its kinds brings the code for them.
    template <class B, detail::SchemaUse Use>
    static const detail::TypedFunctions* own_functions() noexcept {
        if constexpr (requires { typename detail::Raw<B>::A::Kinds; }) {
            return []<class... K>(detail::List<K...>) {
                return &detail::TypedSchema<B, Use, K...>::functions;
            }(typename detail::Raw<B>::A::Kinds{});
        } else {
            return nullptr;
        }
    }

    AnyBackend(Erased target, const detail::SchemaPart& part, bool named) noexcept;
    AnyBackend(Erased target, const DynamicSchema& schema,
               const detail::TypedFunctions* own) noexcept;

    template <class T>
    ONTIC_NOINLINE Result<T> get_slowly(Entity entity, const AnyPath& path) const {
        T value{};
        const Result<void> got = get_value(entity, path, type_of<T>(), std::addressof(value));
        if (!got) return got.error();
        return value;
    }

    Erased target_;
    const detail::TypedFunctions* own_ = nullptr;
    std::shared_ptr<const detail::SchemaState> source_; ///< Null for a schema that can't change.
    std::shared_ptr<const detail::BoundBackend> bound_; ///< Null if `fault_` says why.
    Result<void> fault_;
};

} // namespace ontic
