#include <ontic/ontic.hpp>

namespace adapters {

struct Position {
    float x;
};
struct Heading {
    float angle;
};
struct Ship {
    Position position;
    Heading heading;
};
struct Ecs {};
struct Other {};

template <class C>
struct Writer {
    void set(int, C&&);
    void erase(int);
#ifdef FAULT_writer_status // this status has a signature
    ontic::Result<void> status(int);
#else
    ontic::Result<void> status();
#endif
};

template <class... Terms>
struct Cursor {
    template <class Take>
    bool next(Take&& /*take*/) {
        return false;
    }
};

} // namespace adapters

template <>
struct ontic::Adapter<adapters::Ecs> {
    using Ecs = adapters::Ecs;
    using Id = int;

    static Id create(Ecs&);
    static void destroy(Ecs&, Id);
    static bool alive(const Ecs&, Id);
    template <class C>
    static void set(Ecs&, Id, C);
    template <class C>
    static C* find(Ecs&, Id);
    template <class C>
    static void erase(Ecs&, Id);
    template <class F>
    static void for_each_id(Ecs& /*ecs*/, F /*visit*/) {}

#ifdef FAULT_context_parameter // this context has a signature | Context& context(B&)
    static Context& context(Ecs*);
#else
    static Context& context(Ecs&);
#endif

#ifdef FAULT_flag_is_a_function // static constexpr bool
    static bool finds_dead_ids();
#else
    static constexpr bool finds_dead_ids = true;
#endif

    template <class C>
#ifdef FAULT_supports_is_a_function // must be a variable template
    static bool supports();
#else
    static constexpr bool supports = true;
#endif

    static std::uint64_t to_bits(Id);
#ifdef FAULT_one_conversion // this from_bits has a signature
    Id from_bits(std::uint64_t);
#else
    static Id from_bits(std::uint64_t);
#endif

#ifdef FAULT_has_is_no_template // this has has a signature
    static bool has(Ecs&, Id);
#else
    template <class C>
    static bool has(const Ecs&, Id);
#endif

    template <class C>
        requires std::is_same_v<C, adapters::Heading>
#ifdef FAULT_constrained_member // this written has a signature
    static void written(Ecs&, Id, const C&);
#else
    static void written(Ecs&, Id);
#endif

    template <class C>
#ifdef FAULT_writer_parameter // this writer has a signature
    static adapters::Writer<C> writer(adapters::Other&);
#else
    static adapters::Writer<C> writer(Ecs&);
#endif

    template <class... Part>
#ifdef FAULT_spawn_takes_lvalues // this spawn has a signature
    static Result<Id> spawn(Ecs&, Part&...);
#else
    static Result<Id> spawn(Ecs&, Part&&...);
#endif

    template <class... Part, class Give>
#ifdef FAULT_spawn_n_without_ids // this spawn_n has a signature
    static Result<void> spawn_n(Ecs&, std::size_t, Give&);
#else
    static Result<void> spawn_n(Ecs&, std::size_t, Id*, Give&);
#endif

    template <class... Known, class F>
#ifdef FAULT_other_components_by_entity // this for_each_other_component has a signature
    static void for_each_other_component(Ecs&, Id, F);
#else
    static void for_each_other_component(Ecs&, F);
#endif

    template <class... Terms>
        requires(Terms::required || ...)
#ifdef FAULT_cursor_parameter // this cursor has a signature
    static adapters::Cursor<Terms...> cursor(Ecs*);
#else
    static adapters::Cursor<Terms...> cursor(Ecs&);
#endif

#ifdef FAULT_open_blocks_without_memory // this open_blocks has a signature
    static ontic::BlockSource& open_blocks(Ecs&, const ontic::QueryRequest&);
#endif
#ifdef FAULT_open_blocks_gives_no_source // this open_blocks has a signature
    static bool open_blocks(Ecs&, const ontic::QueryRequest&, std::pmr::memory_resource&);
#endif

#ifdef FAULT_parent_gives_an_id // this parent has a signature
    static Id parent(Ecs&, Id);
#else
    static std::optional<Id> parent(Ecs&, Id);
#endif
    static void set_parent(Ecs&, Id, std::optional<Id>, std::size_t);
    template <class F>
    static void for_each_child(Ecs& /*ecs*/, Id /*id*/, F /*visit*/) {}
#ifdef FAULT_has_children_without_id // this has_children has a signature
    static bool has_children(Ecs&);
#else
    static bool has_children(Ecs&, Id);
#endif

    /// What can't be called is no attempt at a member.
    static inline int find_context = 0;
};

namespace adapters {

void use(Ecs& ecs) {
    ontic::update_in(ecs, *ontic::spawn_into(ecs, Ship{}), Ship{});
    ontic::each(ecs, [](Position& /*at*/) {});
    ontic::each(ecs, [](ontic::Entity /*any*/) {});
}

} // namespace adapters
