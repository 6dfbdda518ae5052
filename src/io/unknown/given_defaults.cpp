#include "given_defaults.hpp"

#include "io/load/decoder.hpp"
#include "io/save/encoder.hpp"

#include <algorithm>

namespace ontic::detail::io {

void GivenDefaults::add(std::string_view name, const Node* given, const Type& type,
                        const void* value) {
    if (given == nullptr || decoder_.is_untouched(holder_, *given)) {
        // It is encoded anew, since an upgrade may have changed it.
        NodeBuilder scratch;
        if (const Result<Node> node = Encoder{scratch, decoder_.ids}.encode(type, value))
            nodes_.add(name, nodes_.copy(*node));
    } else if (const Node* earlier = decoder_.default_in(holder_, *given->key)) {
        nodes_.add(name, *earlier);
    }
}

void GivenDefaults::keep() {
    // The name of an earlier load's default may be unknown by now.
    for (const Node& earlier : items_of(decoder_.defaults_in(holder_))) {
        const auto is_same = [&](const Node& added) { return *added.key == *earlier.key; };
        if (holder_->find(*earlier.key) != nullptr &&
            std::ranges::none_of(nodes_.since(0), is_same))
            nodes_.add(earlier, earlier.key);
    }
    if (nodes_.mark() != 0)
        decoder_.keep(UnknownPart::Sort::member, defaults_key, nodes_.object(0));
}

} // namespace ontic::detail::io
