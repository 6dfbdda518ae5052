#pragma once

#include <ontic/backend/detail/open_copy.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/operations.hpp>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

// How a query holds a component that has no address; see OpenCopy.

namespace ontic::detail {

/// Sets the entity's `C` to a copy that has been closed, and logs a failure.
template <class B, class C>
void set_back(B& backend, IdOf<B> id, C& value) noexcept {
    const Result<void> done = catch_all([&]() -> Result<void> {
        return Raw<B>::alive(backend, id) ? Raw<B>::template set<C>(backend, id, std::move(value))
                                          : Result<void>{};
    });
    if (!done)
        report_skipped<B>(&backend, Ids<B>::to_entity(backend, id),
                          explain(set_action<C>, done.error()));
}

/// A `Source` for any adapter.
template <class B, class T>
class ReadValue {
    using C = typename T::Component;

public:
    ReadValue(B& backend, IdOf<B> id, C&& value)
        : backend_(backend), id_(id), value_(std::move(value)) {}
    ReadValue(const ReadValue&) = delete;
    ReadValue& operator=(const ReadValue&) = delete;
    ~ReadValue() {
        if constexpr (T::written) set_back(backend_, id_, value_);
    }

    [[nodiscard]] C* get() noexcept { return std::addressof(value_); }

private:
    B& backend_;
    IdOf<B> id_;
    C value_;
};

/// One term's use of an entity's open copy. Where there is none, a `Source` is made to hold it:
/// `get()` gives the value, and its destructor writes that back if the term is written. One that
/// gives the stored value itself says so with `in_place`.
template <class B, class T, class Source = ReadValue<B, T>>
class Copy {
    using C = typename T::Component;

public:
    Copy() noexcept = default;
    Copy(Copy&& other) noexcept
        : open_(std::exchange(other.open_, nullptr)), own_(std::exchange(other.own_, false)),
          spare_(std::move(other.spare_)) {}
    Copy& operator=(Copy&&) = delete;
    ONTIC_INLINE ~Copy() { close(); }

    /// Null if the entity has no open copy.
    ONTIC_INLINE C* join(B& backend, IdOf<B> id) noexcept {
        close();
        open_ = OpenCopy::find(Raw<B>::template copy_key<C>(backend, id));
        if (open_ == nullptr) return nullptr;
        own_ = false;
        open_->add_user();
        if constexpr (T::written) {
            if (!std::exchange(open_->written, true)) open_->write_back = &write_back;
        }
        return static_cast<C*>(open_->value); // Sound: the key has the type.
    }

    template <class... Argument>
    ONTIC_INLINE C* open(B& backend, IdOf<B> id, Argument&&... for_source) {
        if (C* shared = join(backend, id)) return shared;
        if (!spare_) spare_ = std::make_unique<Holder>();
        auto* source = ::new (static_cast<void*>(std::addressof(spare_->source)))
            Source(std::forward<Argument>(for_source)...);
        // Sound: a Source holds a C that isn't const.
        C* value = const_cast<C*>(source->get());
        open_ = spare_.release();
        own_ = true;
        open_->open(
            Raw<B>::template copy_key<C>(backend, id), value,
            T::written || requires { requires Source::in_place; });
        return value;
    }

    /// For one that is kept beyond its row.
    void make_lasting() {
        if (open_ != nullptr) open_->make_lasting();
    }

    ONTIC_INLINE void close() noexcept {
        OpenCopy* const copy = std::exchange(open_, nullptr);
        if (copy == nullptr || !copy->remove_user()) return;
        if (own_) {
            spare_.reset(static_cast<Holder*>(copy));
        } else {
            delete copy;
        }
    }

private:
    struct Holder final : OpenCopy {
        Holder() noexcept {}           // NOLINT(modernize-use-equals-default): the union forbids it
        ~Holder() noexcept override {} // NOLINT(modernize-use-equals-default)

        void finish() noexcept override {
            const Result<void> done = catch_all([&] { source.~Source(); });
            if (done) return;
            B& backend = backend_of(*this);
            report_skipped<B>(&backend, Ids<B>::to_entity(backend, Ids<B>::to_id(key.entity)),
                              explain(set_action<C>, done.error()));
        }

        union {
            Source source;
        };
    };

    static B& backend_of(const OpenCopy& copy) noexcept {
        return *static_cast<B*>(const_cast<void*>(copy.key.backend)); // Sound: undoes `copy_key`.
    }
    static void write_back(OpenCopy& copy) noexcept {
        set_back(backend_of(copy), Ids<B>::to_id(copy.key.entity), *static_cast<C*>(copy.value));
    }

    OpenCopy* open_ = nullptr;
    bool own_ = false; ///< `open_` is a Holder.
    std::unique_ptr<Holder> spare_;
};

} // namespace ontic::detail
