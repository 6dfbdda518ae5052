#pragma once

#include "kind/definitions.hpp"
#include "placeholders.hpp"
#include "type/value_buffer.hpp"
#include "types_document.hpp"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace ontic::detail::io {

inline constexpr std::size_t deepest_definition = 128;

/// One item of a section of a types file.
struct TypeDeclaration {
    [[nodiscard]] bool is(std::string_view name) const { return section->name == name; }

    const Node* node;
    const FileSection* section;
    const Type* type = nullptr;
    bool open = false; ///< Its type is being built, or its needs are being added.
    bool added = false;
    KindDefinition kind = {};
    ExportedTraits traits = {};
};

/// Builds the Types of a types file. Each is built when it is first needed, so their order doesn't
/// matter. The definitions point to default values that this owns.
class TypeReader {
public:
    /// `kept` is given every type, and must outlive this.
    TypeReader(TypesDocument& file, const DynamicSchema& schema, std::vector<SharedType>& kept)
        : file_(file), schema_(schema), kept_(kept) {}

    /// Unless the file has a fault, each definition then has its type.
    void read();

    std::deque<TypeDeclaration> definitions;
    std::map<std::string_view, TypeDeclaration*> components;

private:
    /// An entry that only names a type lists it, and doesn't define it.
    void declare(const FileSection& section);
    [[nodiscard]] const SchemaIndex& index() const;
    [[nodiscard]] const Type* known_type(std::string_view name) const;

    const Type* keep(const Result<SharedType>& made, const Node& at);
    const Type* type_in(const Node& node);
    const Type* type_named(std::string_view text, const Node& at);
    std::nullptr_t too_deep(const Node& at);
    std::nullptr_t no_such_type(std::string_view text, const Node& at);
    const Type* container(std::string_view word, const std::vector<std::string_view>& inside,
                          const Node& at);
    BuiltType& placeholder(std::string_view word, std::string_view label);
    /// Two of a game's types may have one name, and some have none.
    static BuiltType& rename(const Type& made, std::string_view name);

    const Type* type_of(TypeDeclaration& definition);
    const Type* enum_in(const Node& node);
    /// A variant, or a type that is saved as another.
    const Type* described_in(const Node& node);
    const Type* struct_in(TypeDeclaration& definition);
    MemberDefinition member_in(const Node& item, const TypeDeclaration& owner);
    /// Of a type, whose keys have the `mark` "$", or of a member.
    template <class Described>
    void read_history(const Node& object, std::string_view mark, Described& into);

    /// At least the memory of that value, or without one of the type's default.
    [[nodiscard]] std::uint64_t bytes_of(const Type& type, const Node* given) const;
    const void* default_in(const Type& type, const Node& node);

    TypesDocument& file_;
    const DynamicSchema& schema_;
    std::vector<SharedType>& kept_;
    std::vector<ValueBuffer> defaults_;
    std::map<std::string_view, TypeDeclaration*> by_name_;
    std::map<std::string_view, const Type*> spelt_; ///< The others that have been named.
    std::set<const Type*> placeholders_;
    std::deque<std::function<void()>> unfinished_; ///< Each fills in a placeholder.
    std::map<const Type*, std::uint64_t> default_bytes_;
    std::uint64_t all_default_bytes_ = 0;
    std::size_t depth_ = 0;
};

} // namespace ontic::detail::io
