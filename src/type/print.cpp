#include "shared_objects.hpp"

#include <ontic/type/detail/print.hpp>

#include <bit>
#include <ostream>
#include <utility>

namespace ontic::detail {

namespace {

class Printer {
public:
    Printer(std::ostream& out, std::span<const OwnPrinter> own) noexcept : out_(out), own_(own) {}

    void print(const Type& type, const void* value) {
        for (const OwnPrinter& own : own_) {
            if (same_type(*own.type, *type.identity)) return own.print(out_, value);
        }
        if (depth_ == deepest_printed) return void(out_ << "...");
        ++depth_;
        print_sort(type, value);
        --depth_;
    }

private:
    static constexpr std::size_t deepest_printed = 128;

    void print_sort(const Type& type, const void* value) {
        if (type.numeric && type.sort != TypeSort::stand_in) return print_number(type, value);
        switch (type.sort) {
        case TypeSort::record:
            return print_members(type, value);
        case TypeSort::optional:
            // Sound: it only finds an address.
            if (type.held(const_cast<void*>(value)) == nullptr) return void(out_ << "none");
            if (const std::size_t known = shown_.size();
                type.owner != nullptr && shown_.number_of(type, value) != known)
                return void(out_ << "...");
            [[fallthrough]];
        case TypeSort::variant:
        case TypeSort::stand_in:
            return print_parts(type, value, "", "");
        case TypeSort::tuple:
            return print_parts(type, value, "(", ")");
        case TypeSort::array:
            if (type.element().character) { // it need not end in a null
                const std::string_view text{static_cast<const char*>(value), type.length};
                return void(out_ << '"' << text.substr(0, text.find('\0')) << '"');
            }
            [[fallthrough]];
        case TypeSort::collection:
        case TypeSort::map:
            return print_parts(type, value, "[", "]");
        case TypeSort::text:
            return void(out_ << '"' << type.text(value) << '"');
        default:
            out_ << '<' << type.label << '>';
        }
    }

    void print_number(const Type& type, const void* value) {
        const std::uint64_t bits = widened_bits(type, value);
        switch (type.number) {
        case Number::boolean:
            return void(out_ << (bits != 0 ? "true" : "false"));
        case Number::natural:
            return void(out_ << bits);
        case Number::integer:
            return void(out_ << static_cast<std::int64_t>(bits));
        case Number::real:
            return void(out_ << std::bit_cast<double>(bits));
        }
    }

    void print_members(const Type& type, const void* value) {
        const char* separator = "";
        out_ << '{';
        for (const TypeMember& member : type.members()) {
            out_ << std::exchange(separator, ", ") << member.identifier << ": ";
            print(member.type(), member.in(value));
        }
        out_ << '}';
    }

    /// A map's items are pairs.
    void print_parts(const Type& type, const void* value, const char* open, const char* close) {
        const bool pairs = type.sort == TypeSort::map;
        std::size_t count = 0;
        out_ << open;
        visit_parts(type, value, [&](const Type& part, const void* inner) {
            out_ << (count != 0 ? ", " : "") << (pairs && count % 2 == 0 ? "(" : "");
            print(part, inner);
            out_ << (pairs && count % 2 != 0 ? ")" : "");
            ++count;
        });
        out_ << close;
    }

    std::ostream& out_;
    std::span<const OwnPrinter> own_;
    SharedObjects shown_;
    std::size_t depth_ = 0;
};

} // namespace

void print_value(std::ostream& out, const Type& type, const void* value,
                 std::span<const OwnPrinter> own) {
    Printer{out, own}.print(type, value);
}

} // namespace ontic::detail
