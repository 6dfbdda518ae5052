#include "shared_objects.hpp"
#include "value_buffer.hpp"

#include <ontic/core/detail/mix.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace ontic::detail {

/// The running hash of one value.
struct ValueHasher::Stream {
    Stream(std::uint64_t seed, std::uint64_t owner) noexcept
        : state(seed), start(seed), holder(owner) {}

    void append(std::uint64_t number) noexcept { state = combine(state, number); }
    /// What a reference or a pointer at this place tells its target.
    [[nodiscard]] std::uint64_t referrer() const noexcept {
        return holder * ((state ^ start) | 1U);
    }

    std::uint64_t state;
    std::uint64_t start;
    std::uint64_t holder;
    /// A list or a text has begun. Its length follows it, so it can be told from what comes next
    /// only if all that could be read backwards.
    bool after_list = false;
};

/// The hashes of the objects behind std::shared_ptrs.
///
/// Each is worked out after those that it points to, by Tarjan's search for strongly connected
/// components. Objects that lead to each other have no such order. They are hashed together a few
/// times, each time with the others' last hashes, and then each takes in the sum of all.
class ValueHasher::Graph {
public:
    explicit Graph(ValueHasher& hasher) noexcept : hasher_(hasher) {}

    void add_pointee(const Type& pointer, const void* value, Stream& stream) {
        const std::size_t number = objects.number_of(pointer, value);
        const Type& type = *objects[number].type;
        const bool shared = objects[number].pointers > 1;
        // By itself, it counts as it does behind any other pointer.
        if (!shared && !objects.may_hold(type))
            return hasher_.add(type, objects[number].owner.get(), stream);
        list_targets();
        if (!nodes_[number].hashed) search_from(number);
        Node& node = nodes_[number];
        node.next_holders += stream.referrer();
        hasher_.saw_reference_ = hasher_.saw_reference_ || node.has_reference || shared;
        stream.append(node.hash + (shared ? node.holders : 0));
    }

    /// An object whose hash can't change isn't read again.
    void begin_round(bool learns) noexcept {
        for (Node& node : nodes_) {
            if (learns) node.holders = node.next_holders;
            node.next_holders = 0;
            if (!node.has_reference) continue;
            node.hash = node.met = 0;
            node.hashed = node.has_reference = false;
        }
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
        std::uint64_t holders = 0;      ///< The sum over its pointers, in the last round
        std::uint64_t next_holders = 0; ///< and in this one.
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
                Stream stream{std::max<std::size_t>(object.pointers, 1),
                              combine(nodes_[members[i]].holders, 1)};
                hasher_.add(*object.type, object.owner.get(), stream);
                hashes[i] = stream.state;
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

void ValueHasher::count_sharing(const Type& type, const void* value, std::size_t times) {
    graph_->objects.count(type, value, times);
}

bool ValueHasher::has_shared_pointers(const Type& type) { return graph_->objects.may_hold(type); }

void ValueHasher::count_references_as(ReferenceHash hash_of) {
    references_ = std::move(hash_of);
    graph_->begin_round(false);
}

void ValueHasher::next_round() noexcept { graph_->begin_round(true); }

std::uint64_t ValueHasher::hash(const Type& type, const void* value, std::uint64_t state,
                                std::uint64_t holder) {
    saw_reference_ = false;
    Stream stream{state, holder};
    add(type, value, stream);
    return stream.state;
}

void ValueHasher::add(const Type& type, const void* value, Stream& stream) {
    switch (ids_.sort_of(type)) {
    case TypeSort::number:
    case TypeSort::enumeration:
        return stream.append(portable_bits(type, value));
    case TypeSort::reference:
        saw_reference_ = true;
        if (!references_) return stream.append(0);
        return stream.append(references_(
            ids_.is_foreign(type) ? Entity{} : ids_.target(type, value), stream.referrer()));
    case TypeSort::text:
        stream.after_list = true;
        for (const char c : type.text(value)) stream.append(static_cast<unsigned char>(c));
        return stream.append(type.text(value).size());
    case TypeSort::record:
    case TypeSort::tuple:
        for (const TypeMember& part : type.parts) add(part.type(), part.in(value), stream);
        return;
    case TypeSort::optional:
        // Sound: it only finds an address.
        if (type.held(const_cast<void*>(value)) == nullptr) return stream.append(0);
        return add_choice(type, value, 1, stream);
    case TypeSort::variant:
        return add_choice(type, value, type.chosen(value), stream);
    case TypeSort::stand_in:
        if (!type.unordered) return void(add_parts(type, value, stream));
        return add_keyed(type.element(), ValueBuffer::stand_in_for(type, value).get(), stream);
    case TypeSort::array:
    case TypeSort::collection:
    case TypeSort::map:
        if (type.keyed) return add_keyed(type, value, stream);
        stream.after_list = stream.after_list || type.sort != TypeSort::array;
        return stream.append(add_parts(type, value, stream));
    default:
        return;
    }
}

/// A sum, for which the order doesn't count. An ordered set of references has that of the handles.
void ValueHasher::add_keyed(const Type& type, const void* value, Stream& stream) {
    std::uint64_t sum = 0;
    type.for_each(value, [&](const void* item, const void* mapped) {
        Stream own{1, stream.referrer()};
        if (mapped != nullptr) add(type.key(), item, own);
        add(type.element(), mapped != nullptr ? mapped : item, own);
        sum += own.state;
    });
    stream.append(sum);
}

/// An optional that has a value, or a variant.
void ValueHasher::add_choice(const Type& type, const void* value, std::uint64_t choice,
                             Stream& stream) {
    const bool closes = stream.after_list;
    stream.append(choice);
    type.owner != nullptr ? graph_->add_pointee(type, value, stream)
                          : void(add_parts(type, value, stream));
    if (closes) stream.append(choice);
}

/// Gives their number.
std::uint64_t ValueHasher::add_parts(const Type& type, const void* value, Stream& stream) {
    struct {
        Stream& stream;
        std::uint64_t count;
    } seen = {stream, 0};
    visit_parts(type, value, [this, &seen](const Type& part, const void* inner) {
        add(part, inner, seen.stream);
        ++seen.count;
    });
    return seen.count;
}

} // namespace ontic::detail
