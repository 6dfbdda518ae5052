#include <ontic/ontic.hpp>

#include <memory>

using namespace ontic;

namespace kinds {

struct Position {
    float x;
};
struct Body {};
struct Inner {
    Position position;
};
struct Pinned {
    Pinned(Pinned&&) = delete;
};

struct FieldOnField {
    Inner inner;
    static constexpr auto ontic_attributes = attributes(
#ifdef FAULT_field_on_a_field // put it on the struct
        field<"inner">(flatten, field<"position">(keep))
#else
        field<"inner">(flatten), field<"position">(keep)
#endif
    );
};
static_assert(specs<FieldOnField>().size() == 1);

struct NotAggregate {
#ifdef FAULT_not_aggregate // plain struct
    explicit NotAggregate(int);
#else
    int value;
#endif
};

#ifdef FAULT_base_class // marked flatten
struct BaseClass : Inner {};
#else
struct BaseClass {
    Inner inner;
};
#endif

struct BitField {
#ifdef FAULT_bit_field // a bit-field
    int flags : 3;
#else
    int flags;
#endif
};

struct Reference {
#ifdef FAULT_reference // reference field
    const int& other;
#else
    const int* other;
#endif
};

struct MutableReference {
#ifdef FAULT_mutable_reference // reference field
    int& other;
#else
    int* other;
#endif
};

struct AnonymousUnion {
    char before[8];
#ifdef FAULT_anonymous_union // anonymous union
    union {
        int a;
        float b;
    };
#else
    union Either {
        int a;
        float b;
    } either;
#endif
};

#define EIGHT(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7
struct TooManyFields {
#ifdef FAULT_too_many_fields // at most 64
    int EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f), EIGHT(g), EIGHT(h), last;
#else
    int EIGHT(a);
#endif
};

struct SameComponent {
    Position start;
#ifdef FAULT_same_component // by_name | "start" | "goal"
    Position goal;
#else
    Position goal;
    static constexpr auto ontic_attributes = attributes(field<"goal">(by_name));
#endif
};

struct Immovable {
#ifdef FAULT_immovable // must be movable | "pinned"
    Pinned pinned;
#else
    std::unique_ptr<Pinned> pinned;
#endif
};

struct UnknownField {
    int health;
#ifdef FAULT_unknown_field // names no field | "helth" | "health"
    static constexpr auto ontic_attributes = attributes(field<"helth">(keep));
#else
    static constexpr auto ontic_attributes = attributes(field<"health">(keep));
#endif
};

struct NotAnAttribute {
    int health;
#ifdef FAULT_not_an_attribute // takes only attributes
    static constexpr auto ontic_attributes = attributes(field<"health">(3));
#else
    static constexpr auto ontic_attributes = attributes(field<"health">(version<3>));
#endif
};

struct BareAttribute {
#ifdef FAULT_bare_attribute // wrap a type
    static constexpr auto ontic_attributes = by_name;
#else
    static constexpr auto ontic_attributes = attributes(by_name);
#endif
};

struct KeepAndMerge {
    int score;
#ifdef FAULT_keep_and_merge // both keep and merge
    static constexpr auto ontic_attributes =
        attributes(field<"score">(keep, merge([](int a, int) { return a; })));
#else
    static constexpr auto ontic_attributes =
        attributes(field<"score">(merge([](int a, int) { return a; })));
#endif
};

struct UnmetNeed {
    Body body;
    static constexpr auto ontic_attributes = attributes(field<"body">(needs<Position>));
#ifdef FAULT_unmet_need // add a field for it | "body" | Position
    int position;
#else
    Position position;
#endif
};

struct UnmetCategory {
    Body body;
    Position at;
#ifdef FAULT_unmet_category // needs a category | "place"
    static constexpr auto ontic_attributes =
        attributes(field<"body">(needs_category<"place">, category<"place">));
#else
    static constexpr auto ontic_attributes =
        attributes(field<"body">(needs_category<"place">), field<"at">(category<"place">));
#endif
};

struct Cycle {
    Body body;
    Position at;
#ifdef FAULT_cycle // form a cycle
    static constexpr auto ontic_attributes =
        attributes(field<"body">(needs<Position>), field<"at">(needs<Body>));
#else
    static constexpr auto ontic_attributes = attributes(field<"body">(needs<Position>));
#endif
};

struct ComputedCycle {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_computed_cycle // form a cycle | "result"
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"result">(twice)));
#else
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"base">(twice)));
#endif
};

struct UnknownInput {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_unknown_input // names no field | "bass" | "base"
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"bass">(twice)));
#else
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"base">(twice)));
#endif
};

struct ComputedFunction {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_computed_function // takes its inputs | "result"
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"base">(zero)));
#else
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"base">(twice)));
#endif
};

struct LazyFunction {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_lazy_function // takes nothing | "result"
    static constexpr auto ontic_attributes = attributes(field<"result">(lazy(twice)));
#else
    static constexpr auto ontic_attributes = attributes(field<"result">(lazy(zero)));
#endif
};

struct MergeFunction {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_merge_function // merge(fn) needs | "result"
    static constexpr auto ontic_attributes = attributes(field<"result">(merge(twice)));
#else
    static constexpr auto ontic_attributes = attributes(field<"result">(keep));
#endif
};

struct DependsOnLazy {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_depends_on_lazy // absent at spawn | "result"
    static constexpr auto ontic_attributes =
        attributes(field<"result">(computed<"base">(twice)), field<"base">(lazy(zero)));
#else
    static constexpr auto ontic_attributes = attributes(field<"result">(computed<"base">(twice)));
#endif
};

struct LazyAttribute {
    static int twice(int value) { return 2 * value; }
    static int zero() { return 0; }
    int base;
    int result;
#ifdef FAULT_lazy_attribute // remove its custom or merge
    static constexpr auto ontic_attributes =
        attributes(field<"base">(lazy(zero), custom([](auto&, auto, int) {})));
#else
    static constexpr auto ontic_attributes = attributes(field<"base">(lazy(zero)));
#endif
};

struct Constant {
    static constexpr auto ontic_attributes =
        attributes(field<"value">(computed<>([] { return 1; })));
#ifdef FAULT_constant // remove its const
    const int value;
#else
    int value;
#endif
};

struct FlattenOptional {
    static constexpr auto ontic_attributes = attributes(field<"inner">(flatten));
#ifdef FAULT_flatten_optional // be optional | "inner"
    std::optional<Inner> inner;
#else
    Inner inner;
#endif
};

struct FlattenAttribute {
    Inner inner;
    Body body;
#ifdef FAULT_flatten_attribute // on the fields inside it
    static constexpr auto ontic_attributes = attributes(field<"inner">(flatten, needs<Body>));
#else
    static constexpr auto ontic_attributes =
        attributes(field<"inner">(flatten), field<"position">(needs<Body>));
#endif
};

struct SameName {
    Inner inner;
    static constexpr auto ontic_attributes = attributes(field<"inner">(flatten));
#ifdef FAULT_same_name // two fields of one name | "position"
    int position;
#else
    int place;
#endif
};

template <class... K>
void spawn_each(World& world, K&... kinds) {
    (world.spawn(std::move(kinds)), ...);
}

template void spawn_each(World&, NotAggregate&, BaseClass&, BitField&, Reference&,
                         MutableReference&, AnonymousUnion&, TooManyFields&, SameComponent&,
                         Immovable&, UnknownField&, NotAnAttribute&, BareAttribute&, KeepAndMerge&,
                         UnmetNeed&, UnmetCategory&, Cycle&, ComputedCycle&, UnknownInput&,
                         ComputedFunction&, LazyFunction&, MergeFunction&, DependsOnLazy&,
                         LazyAttribute&, Constant&, FlattenOptional&, FlattenAttribute&, SameName&);

} // namespace kinds
