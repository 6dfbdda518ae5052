#include "savable.hpp"

#include "io/alternatives.hpp"

namespace ontic::detail::io {

Result<void> check_savable(const SchemaIndex& schema, const EngineIds& ids) {
    for (const Type* type : schema.value_types) {
        if (ids.sort_of(*type) == TypeSort::enumeration && !type->plain_number &&
            std::ranges::all_of(type->enumerators, &Enumerator::former)) {
            return Error::join(ErrorCode::unsupported,
                               {"no name of a value of the enum ", type->naming.name,
                                " was found; give it the attribute ontic::enum_range<Low, High> to "
                                "say where they are, or "
                                "ontic::plain_number if its numbers keep their meaning"});
        }
        const std::size_t second =
            type->sort == Type::Sort::variant ? confusable_alternative(*type) : 0;
        if (second == 0) continue;
        const std::string key = alternative_keys(*type)[second];
        const bool own = !type->parts[second].type().naming.name.empty();
        return Error::join(
            ErrorCode::type_conflict,
            {"two alternatives of a variant are both saved as ", key.substr(0, key.rfind('#')),
             ", so they could swap; ",
             own ? joined({R"(give the later one a name<"...">, and was<")",
                           alternative_name(*type, second), "\"> if old saves have it"})
                 : "wrap one in a struct"});
    }
    return {};
}

} // namespace ontic::detail::io
