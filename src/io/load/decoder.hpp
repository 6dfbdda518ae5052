#pragma once

#include "io/alternatives.hpp"
#include "io/document/outline.hpp"
#include "io/document/versions.hpp"
#include "io/enum_names.hpp"
#include "io/unknown/collector.hpp"
#include "loaded_objects.hpp"
#include "notes.hpp"
#include "references.hpp"
#include "type/shared_objects.hpp"
#include "type/value_buffer.hpp"

#include <ontic/type/detail/engine_ids.hpp>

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

namespace ontic::detail {
class SchemaIndex;
} // namespace ontic::detail

namespace ontic::detail::io {

class Decoder {
public:
    Decoder(const Document& document, Versions saved, References known, EngineIds engine)
        : versions(std::move(saved)), references(known), ids(engine), document_(document) {}

    bool read(const Type& type, void* value, Layers layers);
    bool make(const Type& type, ValueBuffer& box, Layers layers);

    /// The same for a member or a field, which may have a version of its own.
    bool read(const Naming& owner, const TypeMember& part, void* value, Layers layers);
    /// `type` is the part's, less a std::optional. The box may hold a default value already.
    bool make(const Naming& owner, const TypeMember& part, const Type& type, ValueBuffer& box,
              Layers layers);

    /// One of the file's "objects": into `value`, or if that is null into `box`.
    bool read_object(const Type& type, const Node& node, void* value, ValueBuffer& box);

    /// Gives the upgrade that the file's value of this type needs, if any. Fails for a later
    /// version, and where a hand-written file doesn't say which it has. `layers` say whether it
    /// gives a value.
    bool choose_upgrade(const Type& type, Layers layers, const Node& at, const UpgradeStep*& step);
    bool upgrade(const UpgradeStep& step, const Type& type, bool of_type, ValueBuffer& box,
                 Layers layers);

    bool fail(const Node& at, std::string_view cause, ErrorCode code = ErrorCode::bad_format);
    bool expected(std::string_view what, const Node& found);
    void note(Notes::Cause cause, const Node& at, const std::function<std::string()>& explain);
    void note_default(std::string_view name, const Node& at);
    [[nodiscard]] Error error() const { return outcome_.error(); }

    /// Notes something that the types don't have, and that a load of a save keeps aside.
    void note_unknown(const Node& at, const std::function<std::string()>& explain);
    // These three are the collector's, if there is one.
    void keep(UnknownPart::Sort sort, std::string_view name, const Node& value) const {
        if (collector != nullptr) collector->add(sort, name, value);
    }
    [[nodiscard]] std::size_t mark() const noexcept {
        return collector != nullptr ? collector->mark() : 0;
    }
    void nest(std::size_t since, std::uint64_t key) const {
        if (collector != nullptr) collector->nest(since, key);
    }

    /// Whether the schema has retired this name of a type.
    [[nodiscard]] bool retired(std::string_view name) const;

    /// Which counts, where a value is given under two names: the older if the newer is `untouched`.
    /// That is a fault, and gives null, unless a save has written the older one back.
    const Node* one_of(const Node& newer, const Node& older, bool untouched);
    void note_choice(std::string_view newer, std::string_view older, const Node& at,
                     bool untouched);

    // These read what given_defaults.hpp has kept. `holder` is an object of the file, or null.
    [[nodiscard]] bool is_defaults(const Node& member) const noexcept;
    [[nodiscard]] const Node* defaults_in(const Node* holder) const noexcept;
    [[nodiscard]] const Node* default_in(const Node* holder, std::string_view name) const noexcept;
    /// Whether the member still has the default that a load gave it. Where there is no record of
    /// that, the default of `type` stands in, if that is given.
    [[nodiscard]] bool is_untouched(const Node* holder, const Node& member,
                                    const Type* type = nullptr) const;

    /// Call once, for a document whose grammar has been checked.
    void read_origins();
    [[nodiscard]] std::size_t origin() const noexcept { return origin_; }

    /// Reads by the versions and ids of an origin, for as long as it lives; see origins.hpp.
    class From {
    public:
        From(Decoder& decoder, std::size_t origin) noexcept
            : decoder_(decoder), before_(decoder.origin_) {
            decoder.enter(origin);
        }
        /// That of a value which names one. The layers are then those of the value inside.
        From(Decoder& decoder, Layers& layers) noexcept
            : decoder_(decoder), before_(decoder.origin_) {
            if (!decoder.origins_.empty()) unwrap(layers);
        }
        From(const From&) = delete;
        From& operator=(const From&) = delete;
        ~From() { decoder_.enter(before_); }

    private:
        void unwrap(Layers& layers) noexcept;

        Decoder& decoder_;
        std::size_t before_;
        Layer inner_ = {};
    };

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

    Versions versions;
    References references;
    EngineIds ids;
    const Document* overrides = nullptr; ///< Where the nodes are that aren't the document's.
    Notes* notes = nullptr;
    bool notes_defaults = true;
    bool overriding =
        false; ///< Earlier layers have been read into the value, also behind pointers.
    bool met_reference = false;
    std::size_t entity = no_entity; ///< For messages about a row of a group, which has no path.

    const SchemaIndex* schema = nullptr;
    bool resaved = false;     ///< The file is a save, which may have unknown data written back.
    std::size_t unknowns = 0; ///< How often `note_unknown` has been called.
    UnknownCollector* collector = nullptr;

    LoadedObjects objects;
    Notes* object_notes = nullptr; ///< For an object, which is read once, while `notes` is null.
    ObjectUses* object_uses = nullptr; ///< If given, it is told of each pointer to an object.
    /// If it is set, an object's name is its number here, and the file has no "objects".
    const SharedObjects* recorded = nullptr;

private:
    /// Counts a value as open, for as long as it lives.
    struct Opened {
        explicit Opened(Decoder& decoder) noexcept : count(++decoder.open_) {}
        Opened(const Opened&) = delete;
        Opened& operator=(const Opened&) = delete;
        ~Opened() { --count; }

        std::size_t& count;
    };

    struct Origin {
        Versions versions; ///< While it is the present one, those are in the decoder.
        MemberIndex ids;
    };

    void enter(std::size_t origin) noexcept {
        if (origin == origin_) return;
        origins_[origin_].versions = std::exchange(versions, std::move(origins_[origin].versions));
        references.renamed = origin != 0 ? &origins_[origin].ids : nullptr;
        origin_ = origin;
    }

    /// The value inside, if the node names an origin.
    [[nodiscard]] const Node* unwrapped(const Node* node) const noexcept;

    /// Whether it is an enumerator or an alternative that is gone.
    bool is_retired(const Type& type, const Node& node);

    bool choose_upgrade(const Naming& owner, const TypeMember* part, const History& history,
                        std::uint32_t version, Layers layers, const Node& at,
                        const UpgradeStep*& step);
    bool read_as_is(const Type& type, void* value, Layers layers);
    bool read_sort(const Type& type, void* value, Layers layers);
    bool replace(const Type& type, void* value, ValueBuffer& box, const Node& at);
    bool from_stand_in(const Type& type, ValueBuffer& stand_in, ValueBuffer& box, const Node& at,
                       std::size_t waiting);

    bool number(const Type& type, void* value, const Node& node);
    bool integer(const Type& type, void* value, const Node& node);
    bool real(const Type& type, void* value, const Node& node);
    bool enumerator(const Type& type, void* value, const Node& node);
    const Enumerator* enumerator_named(const Type& type, std::string_view name);
    /// For several words that make up `bits`. `single` says that each name is that of one bit.
    bool check_joined(const Type& type, std::uint64_t bits, bool single, const Node& at);
    /// `bits` are those of the `whole` value that the file gives as a number.
    void note_number(const Type& type, std::uint64_t whole, std::uint64_t bits, const Node& at);
    bool reference(const Type& type, void* value, Layer layer);
    bool text(const Type& type, void* value, const Node& node);

    /// What the layers after the last null say of an optional's value.
    static std::vector<Layer> present_layers(Layers layers, bool unwraps = true);

    [[nodiscard]] const Node* object_name(const Node& node) const noexcept;
    /// Null after a failure.
    const Node* object_node(const Node& name);
    /// Points to the object that the layers name, and clears them; or makes them those of a value.
    bool shared_pointer(const Type& type, void* value, std::vector<Layer>& layers);
    bool point_to(const Type& type, void* value, const Node& name);
    /// Reads the objects that have been waiting since there were `mark` of them.
    bool read_waiting(std::size_t mark);

    bool optional(const Type& type, void* value, Layers layers);
    bool alternative(const Type& type, const Node& member, std::size_t& index);
    bool variant(const Type& type, void* value, Layers layers);
    /// Its members' versions are listed under the name of `owner`.
    bool record(const Type& type, const Type& owner, void* value, Layers layers);
    void no_such_member(const Type& type, const Type& owner, const Node& member);
    bool fixed_list(const Type& type, void* value, Layer layer);
    bool collection(const Type& type, void* value, Layer layer);
    bool insert(const Type& type, void* value, Layer item, const Node* mapped);

    const Document& document_;
    std::vector<Origin> origins_; ///< Empty unless the file lists some.
    std::size_t origin_ = 0;
    std::string subject_;
    Result<void> outcome_;
    std::size_t nulls_ = 0; ///< The null references that have been read.
    std::uint64_t dead_keys_ = 0;
    Entity for_null_;
    std::size_t open_ = 0; ///< The values that are being read, one inside the other.
    std::optional<MemberIndex> object_index_;
    Versions file_versions_ = versions; ///< Those of the objects, whatever leads to them.
    std::map<const Type*, EnumNames> enums_;
    std::map<const Type*, std::map<std::string_view, const Enumerator*>> enumerators_;
    std::map<std::tuple<const Type*, bool, std::string>, Choice> choices_;
};

} // namespace ontic::detail::io
