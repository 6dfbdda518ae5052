#pragma once

#include "io/alternatives.hpp"
#include "io/document/outline.hpp"
#include "io/document/versions.hpp"
#include "io/enum_names.hpp"
#include "io/value_buffer.hpp"
#include "notes.hpp"
#include "references.hpp"

#include <ontic/type/type.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

// Makes values of nodes. This is where an old save meets today's types.
//
// Each function takes one layer or more. Records merge theirs member by member, into the value that
// is there already; a list, a map or a leaf takes the last. A function that gives false has set
// `error`, and has left the value sound but unspecified.

namespace ontic::detail::io {

class Decoder {
public:
    Decoder(const Document& document, Versions saved, References known, void* backend)
        : versions(std::move(saved)), references(known), document_(document), backend_(backend) {}

    bool read(const ValueType& type, void* value, Layers layers);
    bool make(const ValueType& type, ValueBuffer& box, Layers layers);

    /// The same for a member or a field, which may have a version of its own.
    bool read(const Naming& owner, const Part& part, void* value, Layers layers);
    /// `type` is the part's, less a std::optional. The box may hold a default value already.
    bool make(const Naming& owner, const Part& part, const ValueType& type, ValueBuffer& box,
              Layers layers);

    /// Gives the upgrade that the file's value of this type needs, if any. Fails for a later
    /// version, and where a hand-written file doesn't say which it has. `layers` say whether it
    /// gives a value.
    bool choose_upgrade(const ValueType& type, Layers layers, const Node& at,
                        const UpgradeStep*& step);
    bool upgrade(const UpgradeStep& step, const ValueType& type, bool of_type, ValueBuffer& box,
                 Layers layers);

    bool fail(const Node& at, std::string_view cause, ErrorCode code = ErrorCode::bad_format);
    bool expected(std::string_view what, const Node& found);
    void note(Notes::Cause cause, const Node& at, const std::function<std::string()>& explain);
    void note_default(std::string_view name, const Node& at);
    [[nodiscard]] Error error() const { return outcome_.error(); }

    /// Adds a name to what messages are about, for as long as it lives.
    class Inside {
    public:
        Inside(Decoder& decoder, std::string_view name, bool typed = false);
        Inside(const Inside&) = delete;
        Inside& operator=(const Inside&) = delete;
        ~Inside() { subject_.resize(size_); }

    private:
        std::string& subject_;
        std::size_t size_;
    };

    [[nodiscard]] void* backend() const noexcept { return backend_; }

    Versions versions;
    References references;
    const Document* overrides = nullptr; ///< Where the nodes are that aren't the document's.
    Notes* notes = nullptr;
    bool notes_defaults = true;
    bool met_reference = false;
    std::size_t entity = no_entity; ///< For messages about a row of a group, which has no path.

private:
    bool choose_upgrade(const Naming& owner, const Part* part, const History& history,
                        std::uint32_t version, Layers layers, const Node& at,
                        const UpgradeStep*& step);
    bool read_as_is(const ValueType& type, void* value, Layers layers);
    bool replace(const ValueType& type, void* value, ValueBuffer& box, const Node& at);
    bool from_stand_in(const ValueType& type, ValueBuffer& stand_in, ValueBuffer& box,
                       const Node& at);

    bool number(const ValueType& type, void* value, const Node& node);
    bool integer(const ValueType& type, void* value, const Node& node);
    bool real(const ValueType& type, void* value, const Node& node);
    bool enumerator(const ValueType& type, void* value, const Node& node);
    const Enumerator* enumerator_named(const ValueType& type, std::string_view name);
    /// For several words that make up `bits`. `single` says that each name is that of one bit.
    bool check_joined(const ValueType& type, std::uint64_t bits, bool single, const Node& at);
    /// `bits` are those of the `whole` value that the file gives as a number.
    void note_number(const ValueType& type, std::uint64_t whole, std::uint64_t bits,
                     const Node& at);
    static std::optional<Node> integer_in(std::string_view text) noexcept;
    bool reference(const ValueType& type, void* value, Layer layer);
    bool text(const ValueType& type, void* value, const Node& node);

    /// What the layers after the last null say of an optional's value.
    static std::vector<Layer> present_layers(Layers layers);

    bool optional(const ValueType& type, void* value, Layers layers);
    bool alternative(const ValueType& type, const Node& member, std::size_t& index);
    bool variant(const ValueType& type, void* value, Layers layers);
    /// Its members' versions are listed under the name of `owner`.
    bool record(const ValueType& type, const Naming& owner, void* value, Layers layers);
    bool fixed_list(const ValueType& type, void* value, Layer layer);
    bool collection(const ValueType& type, void* value, Layer layer);
    bool insert(const ValueType& type, void* value, Layer item, const Node* mapped);

    const Document& document_;
    void* backend_;
    std::string subject_;
    Result<void> outcome_;
    std::size_t nulls_ = 0; ///< The null references that have been read.
    std::uint64_t dead_keys_ = 0;
    Entity for_null_;
    std::map<const ValueType*, EnumNames> enums_;
    std::map<const ValueType*, std::map<std::string_view, const Enumerator*>> enumerators_;
    std::map<std::tuple<const ValueType*, bool, std::string>, Choice> choices_;
};

} // namespace ontic::detail::io
