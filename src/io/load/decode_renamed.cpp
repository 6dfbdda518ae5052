#include "decoder.hpp"
#include "io/document/wording.hpp"
#include "io/save/encoder.hpp"
#include "io/unknown/given_defaults.hpp"
#include "io/unknown/origins.hpp"

// Chooses between two values that a save has for one thing: the game's, and an older one that a
// load had kept under another name.

namespace ontic::detail::io {

const Node* Decoder::unwrapped(const Node* node) const noexcept {
    std::size_t unused = 0;
    const Node* const inner = unwrap_origin(*node, origins_.size(), unused);
    return inner != nullptr ? inner : node;
}

bool Decoder::is_defaults(const Node& member) const noexcept {
    return resaved && *member.key == defaults_key && member.is(Node::Sort::object);
}

const Node* Decoder::defaults_in(const Node* holder) const noexcept {
    const Node* const all = holder != nullptr ? holder->find(defaults_key) : nullptr;
    return all != nullptr && is_defaults(*all) ? unwrapped(all) : nullptr;
}

const Node* Decoder::default_in(const Node* holder, std::string_view name) const noexcept {
    const Node* const all = defaults_in(holder);
    return all != nullptr ? all->find(name) : nullptr;
}

bool Decoder::is_untouched(const Node* holder, const Node& member, const Type* type) const {
    if (const Node* given = default_in(holder, *member.key))
        return equivalent(*given, *unwrapped(&member));
    if (type == nullptr || type->construct == nullptr) return false;
    NodeBuilder nodes;
    const ValueBuffer fresh = ValueBuffer::with_default(*type);
    const Result<Node> standard = Encoder{nodes, ids}.encode(*type, fresh.get());
    return standard && equivalent(*standard, *unwrapped(&member));
}

const Node* Decoder::one_of(const Node& newer, const Node& older, bool untouched) {
    if (!resaved) return nullptr;
    if (!equivalent(*unwrapped(&newer), *unwrapped(&older)))
        note_choice(*newer.key, *older.key, older, untouched);
    return untouched ? &older : &newer;
}

void Decoder::note_choice(std::string_view newer, std::string_view older, const Node& at,
                          bool untouched) {
    const Inside inside{*this, untouched ? newer : older, true};
    if (untouched) {
        note(Notes::Cause::upgraded, at, [&] {
            return joined({"it is taken from ", in_quotes(older),
                           ", since the game had left it at its default"});
        });
    } else {
        note(Notes::Cause::not_understood, at, [&] {
            return joined(
                {"it is left out, since the game has saved a newer value as ", in_quotes(newer)});
        });
    }
}

} // namespace ontic::detail::io
