#pragma once

#include <ontic/type/type.hpp>

#include <cstddef>
#include <new>
#include <utility>

namespace ontic::detail {

/// Owns room for values of one type, and those that have been built in it.
class ValueBuffer {
public:
    ValueBuffer() noexcept = default;
    explicit ValueBuffer(const Lifetime& type, std::size_t room = 1)
        : type_(&type), memory_(static_cast<std::byte*>(::operator new(
                            type.size() * room, std::align_val_t{type.alignment()}))) {}
    ValueBuffer(ValueBuffer&& other) noexcept { swap(other); }
    ValueBuffer& operator=(ValueBuffer&& other) noexcept {
        ValueBuffer taken{std::move(other)};
        swap(taken);
        return *this;
    }
    ~ValueBuffer() {
        if (memory_ == nullptr) return;
        clear();
        ::operator delete(memory_, std::align_val_t{type_->alignment()});
    }

    /// Precondition: the type has a default value.
    static ValueBuffer with_default(const Lifetime& type) {
        ValueBuffer box{type};
        box.add_default();
        return box;
    }
    /// Precondition: the type can be moved.
    static ValueBuffer moved_from(const Lifetime& type, void* from) {
        ValueBuffer box{type};
        type.move(box.end(), from);
        box.built();
        return box;
    }
    /// Precondition: the type can be copied.
    static ValueBuffer copy_of(const Lifetime& type, const void* value) {
        ValueBuffer box{type};
        box.add_copy(value);
        return box;
    }
    static ValueBuffer stand_in_for(const Type& type, const void* value) {
        ValueBuffer box{type.element()};
        type.to_stand_in(value, box.end());
        box.built();
        return box;
    }

    explicit operator bool() const noexcept { return size_ != 0; }
    [[nodiscard]] std::byte* get() const noexcept { return memory_; }

    /// Where the next value is to be built. Call `built` once it is.
    [[nodiscard]] std::byte* end() const noexcept { return memory_ + size_ * type_->size(); }
    void built() noexcept { ++size_; }
    void add_copy(const void* value) {
        type_->copy(end(), value);
        built();
    }
    void add_default(std::size_t count = 1) {
        type_->construct(end(), count);
        size_ += count;
    }

    void clear() noexcept {
        for (; type_->destroy != nullptr && size_ != 0; type_->destroy(end())) --size_;
        size_ = 0;
    }

private:
    void swap(ValueBuffer& other) noexcept {
        std::swap(type_, other.type_);
        std::swap(memory_, other.memory_);
        std::swap(size_, other.size_);
    }

    const Lifetime* type_ = nullptr;
    std::byte* memory_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace ontic::detail
