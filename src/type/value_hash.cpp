#include "shared_objects.hpp"
#include "value_buffer.hpp"

#include <ontic/core/detail/mix.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace ontic::detail {

/// The hashes of the objects behind std::shared_ptrs.
///
/// Each is worked out after those that it points to, by Tarjan's search for strongly connected
/// components. Objects that lead to each other have no such order. They are hashed together a few
/// times, each time with the others' last hashes, and then each takes in the sum of all.
class ValueHasher::Graph {
public:
    explicit Graph(ValueHasher& hasher) noexcept : hasher_(hasher) {}

    std::uint64_t add_pointee(const Type& pointer, const void* value, std::uint64_t state) {
        const std::size_t number = objects.number_of(pointer, value);
        const Type& type = *objects[number].type;
        // By itself, it counts as it does behind any other pointer.
        if (objects[number].pointers <= 1 && !objects.may_hold(type))
            return hasher_.add(type, objects[number].owner.get(), state);
        list_targets();
        if (!nodes_[number].hashed) search_from(number);
        hasher_.saw_reference_ = hasher_.saw_reference_ || nodes_[number].has_reference;
        return combine(state, nodes_[number].hash);
    }

    void forget_hashes() noexcept {
        for (Node& node : nodes_) node = {node.first_target, node.end_target};
    }

    SharedObjects objects;

private:
    static constexpr int ring_rounds = 4;

    struct Node {
        std::size_t first_target;
        std::size_t end_target;
        std::size_t met = 0;    ///< When the search came to it, from 1.
        std::size_t lowest = 0; ///< The earliest such of what it leads to.
        std::uint64_t hash = 0;
        bool hashed = false;
        bool has_reference = false;
    };

    void list_targets() {
        while (nodes_.size() != objects.size()) {
            const std::size_t first = targets_.size();
            const SharedObjects::Object& object = objects[nodes_.size()];
            objects.for_each_pointer(*object.type, object.owner.get(),
                                     [&](const Type& pointer, const void* value) {
                                         targets_.push_back(objects.number_of(pointer, value));
                                     });
            nodes_.push_back({first, targets_.size()});
        }
    }

    /// A stand-in may make new objects while it is hashed, so this can be entered again.
    void search_from(std::size_t start) {
        struct Step {
            std::size_t node;
            std::size_t next_target;
            std::size_t open_before;
        };
        std::vector<Step> way;
        std::vector<std::size_t> open;
        const auto enter = [&](std::size_t node) {
            nodes_[node].met = nodes_[node].lowest = ++met_;
            way.push_back({node, nodes_[node].first_target, open.size()});
            open.push_back(node);
        };
        for (enter(start); !way.empty();) {
            const Step step = way.back();
            Node& node = nodes_[step.node];
            if (step.next_target != node.end_target) {
                const std::size_t target = targets_[way.back().next_target++];
                if (nodes_[target].met == 0) {
                    enter(target);
                } else if (!nodes_[target].hashed) {
                    node.lowest = std::min(node.lowest, nodes_[target].met);
                }
                continue;
            }
            way.pop_back();
            if (node.lowest != node.met && !way.empty()) {
                std::size_t& outer = nodes_[way.back().node].lowest;
                outer = std::min(outer, node.lowest);
            } else {
                hash_together(std::span{open}.subspan(step.open_before));
                open.resize(step.open_before);
            }
        }
    }

    void hash_together(std::span<const std::size_t> members) {
        const Node& first = nodes_[members[0]];
        const auto targets =
            std::span{targets_}.subspan(first.first_target, first.end_target - first.first_target);
        const bool is_ring = members.size() > 1 || std::ranges::count(targets, members[0]) != 0;
        const bool saw_before = std::exchange(hasher_.saw_reference_, false);
        for (const std::size_t member : members) nodes_[member].hashed = true;

        std::vector<std::uint64_t> hashes(members.size());
        for (int round = is_ring ? ring_rounds : 1; round != 0; --round) {
            for (std::size_t i = 0; i != members.size(); ++i) {
                const SharedObjects::Object& object = objects[members[i]];
                hashes[i] = hasher_.add(*object.type, object.owner.get(),
                                        std::max<std::size_t>(object.pointers, 1));
            }
            for (std::size_t i = 0; i != members.size(); ++i) nodes_[members[i]].hash = hashes[i];
        }
        std::uint64_t sum = 0;
        for (const std::uint64_t hash : hashes) sum += hash;
        for (const std::size_t member : members) {
            nodes_[member].hash = combine(nodes_[member].hash, sum);
            nodes_[member].has_reference = hasher_.saw_reference_;
        }
        hasher_.saw_reference_ = saw_before;
    }

    ValueHasher& hasher_;
    std::vector<Node> nodes_; ///< By the objects' numbers.
    std::vector<std::size_t> targets_;
    std::size_t met_ = 0;
};

namespace {

/// Every NaN counts alike, since processors differ in the bits that they give one.
std::uint64_t portable_bits(const Type& type, const void* value) noexcept {
    constexpr std::uint64_t infinity = 0x7ff0000000000000ULL;
    const std::uint64_t bits = widened_bits(type, value);
    return type.number == Number::real && (bits << 1U) > (infinity << 1U) ? infinity + 1 : bits;
}

} // namespace

ValueHasher::ValueHasher(EngineIds ids) : ids_(ids), graph_(std::make_unique<Graph>(*this)) {}

ValueHasher::~ValueHasher() = default;

void ValueHasher::count_sharing(const Type& type, const void* value) {
    graph_->objects.count(type, value);
}

bool ValueHasher::has_shared_pointers(const Type& type) { return graph_->objects.may_hold(type); }

void ValueHasher::count_references_as(std::function<std::uint64_t(Entity)> hash_of) {
    references_ = std::move(hash_of);
    graph_->forget_hashes();
}

std::uint64_t ValueHasher::hash(const Type& type, const void* value, std::uint64_t state) {
    saw_reference_ = false;
    return add(type, value, state);
}

std::uint64_t ValueHasher::add(const Type& type, const void* value, std::uint64_t state) {
    switch (ids_.sort_of(type)) {
    case TypeSort::number:
    case TypeSort::enumeration:
        return combine(state, portable_bits(type, value));
    case TypeSort::reference:
        saw_reference_ = true;
        if (!references_) return combine(state, 0);
        return combine(state,
                       references_(ids_.is_foreign(type) ? Entity{} : ids_.target(type, value)));
    case TypeSort::text:
        for (const char c : type.text(value)) state = combine(state, static_cast<unsigned char>(c));
        return combine(state, type.text(value).size());
    case TypeSort::record:
    case TypeSort::tuple:
        for (const TypeMember& part : type.parts) state = add(part.type(), part.in(value), state);
        return state;
    case TypeSort::optional:
        // Sound: it only finds an address.
        if (type.held(const_cast<void*>(value)) == nullptr) return combine(state, 0);
        if (type.owner != nullptr) return graph_->add_pointee(type, value, combine(state, 1));
        return add_parts(type, value, combine(state, 1));
    case TypeSort::variant:
        return add_parts(type, value, combine(state, type.chosen(value)));
    case TypeSort::stand_in:
        if (!type.unordered) return add_parts(type, value, state);
        return add_keyed(type.element(), ValueBuffer::stand_in_for(type, value).get(), state);
    default:
        return type.keyed ? add_keyed(type, value, state) : add_parts(type, value, state);
    }
}

/// A sum, for which the order doesn't count. An ordered set of references has that of the handles.
std::uint64_t ValueHasher::add_keyed(const Type& type, const void* value, std::uint64_t state) {
    std::uint64_t sum = 0;
    type.for_each(value, [&](const void* item, const void* mapped) {
        sum += mapped != nullptr ? add(type.element(), mapped, add(type.key(), item, 1))
                                 : add(type.element(), item, 1);
    });
    return combine(state, sum);
}

std::uint64_t ValueHasher::add_parts(const Type& type, const void* value, std::uint64_t state) {
    struct {
        std::uint64_t state;
        std::uint64_t count;
    } seen = {state, 0};
    visit_parts(type, value, [&](const Type& part, const void* inner) {
        seen = {add(part, inner, seen.state), seen.count + 1};
    });
    const bool is_sequence = type.sort == TypeSort::array || type.sort == TypeSort::collection;
    return is_sequence ? combine(seen.state, seen.count) : seen.state;
}

} // namespace ontic::detail
