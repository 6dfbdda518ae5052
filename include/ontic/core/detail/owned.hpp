#pragma once

#include <memory>

namespace ontic::detail {

struct Delete {
    template <class T>
        requires(sizeof(T) != 0)
    void operator()(T* value) const noexcept {
        delete value;
    }
};

/// Sole ownership of a `T`, for the members of classes in public headers. Each `std::unique_ptr`
/// there would be instantiated, with a tuple and dozens of traits, by every source file.
template <class T, class Free = Delete>
class Owned {
public:
    Owned() noexcept = default;
    explicit Owned(T* value) noexcept : value_(value) {}
    template <class Derived>
    Owned(std::unique_ptr<Derived>&& value) noexcept : value_(value.release()) {}
    Owned(Owned&& other) noexcept : value_(other.release()) {}
    Owned& operator=(Owned&& other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Owned() {
        if (value_ != nullptr) Free{}(value_);
    }

    void reset(T* value = nullptr) noexcept {
        const Owned old{value_};
        value_ = value;
    }

    [[nodiscard]] T* get() const noexcept { return value_; }
    T& operator*() const noexcept { return *value_; }
    T* operator->() const noexcept { return value_; }
    explicit operator bool() const noexcept { return value_ != nullptr; }

private:
    T* release() noexcept {
        T* const value = value_;
        value_ = nullptr;
        return value;
    }

    T* value_ = nullptr;
};

} // namespace ontic::detail
