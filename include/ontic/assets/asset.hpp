#pragma once

#include <ontic/assets/slot.hpp>
#include <ontic/core/check.hpp>
#include <ontic/core/description.hpp>
#include <ontic/kind/component.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ontic {

namespace detail {

struct AssetTag;

struct AssetAccess {
    template <class A>
    static AssetRef& reference(A& handle) noexcept {
        return handle.reference_;
    }
};

} // namespace detail

/// The path that an `Asset` field is loaded from, unless its value has one.
template <detail::FixedString Path>
inline constexpr detail::TextAttribute<detail::AssetTag, Path> asset{};

/// A counted handle, one pointer wide, to a `T` that some loader provides. It is the same type with
/// every loader, and may outlive its own. The last copy releases the loader's handle.
///
/// Any thread may copy, read and destroy handles. What one points to is good until a reload, which
/// `FileLoader` makes only in `poll`.
template <class T>
class Asset {
public:
    using element_type = T;

    Asset() noexcept = default;
    /// Knows only its path, until `load_with` or `load_assets` replaces it.
    explicit Asset(std::string_view path)
        : reference_(path.empty() ? detail::AssetRef{}
                                  : detail::AssetRef{path, AssetState::unloaded}) {}

    /// Relative to the asset root, with forward slashes.
    [[nodiscard]] std::string_view path() const noexcept { return reference_.path(); }
    [[nodiscard]] AssetState state() const noexcept { return reference_.state(); }
    [[nodiscard]] bool ready() const noexcept { return state() == AssetState::ready; }
    explicit operator bool() const noexcept { return ready(); }

    /// The cause, while the state is `failed`.
    [[nodiscard]] std::optional<Error> error() const {
        return reference_.slot() != nullptr ? reference_.slot()->error() : std::nullopt;
    }

    /// 0 until it is ready, then 1, and one more after each reload.
    [[nodiscard]] std::uint32_t version() const noexcept {
        return ready() ? reference_.slot()->version() : 0;
    }

    /// The loader's own handle. Null unless the asset is ready and that is an `H`.
    template <class H>
    [[nodiscard]] const H* handle() const noexcept {
        if (!ready()) return nullptr;
        const detail::AssetContent& content = reference_.slot()->content();
        if (!detail::same_type(*content.type, detail::type_info_of<H>)) return nullptr;
        return static_cast<const H*>(content.handle.get()); // sound: the types were just compared
    }

    /// Null unless the asset is ready and the loader's handle points to a `T`.
    [[nodiscard]] const T* get() const {
        if (!ready()) return nullptr;
        const detail::AssetContent& content = reference_.slot()->content();
        if (content.view == nullptr) return nullptr;
        // Sound: only a request for a T fills this slot.
        return static_cast<const T*>(content.view(content.handle.get()));
    }

    /// Precondition (checked): `get()` isn't null.
    const T* operator->() const {
        const T* value = get();
        ONTIC_CHECK(value != nullptr, "ontic: this Asset isn't ready, or its loader's handle is no "
                                      "pointer to the asset; test get(), or use handle<H>()");
        return value;
    }
    const T& operator*() const { return *operator->(); }

    /// They share one load, or both know only a path, and the same.
    friend bool operator==(const Asset& a, const Asset& b) noexcept {
        return a.reference_.slot() == b.reference_.slot() ||
               (a.state() == AssetState::unloaded && b.state() == AssetState::unloaded &&
                a.path() == b.path());
    }

    static constexpr auto ontic_attributes() { return attributes(saved_as(&to_path, &from_path)); }

private:
    friend struct detail::AssetAccess;

    static std::string to_path(const Asset& handle) { return std::string{handle.path()}; }
    static Asset from_path(const std::string& path) { return Asset{path}; }

    detail::AssetRef reference_;
};

namespace detail {

/// Like a number, a handle says too little to be a component, so its field gives a `Named`.
template <class T>
inline constexpr bool is_own_type<Asset<T>> = false;

template <class T>
inline constexpr bool is_asset = false;
template <class T>
inline constexpr bool is_asset<Asset<T>> = true;

} // namespace detail

} // namespace ontic

template <class T>
struct std::hash<ontic::Asset<T>> {
    std::size_t operator()(const ontic::Asset<T>& handle) const noexcept {
        return std::hash<std::string_view>{}(handle.path());
    }
};
