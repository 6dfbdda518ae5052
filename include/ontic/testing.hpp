#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/testing/entity_cases.hpp>
#include <ontic/testing/kind_cases.hpp>
#include <ontic/testing/kinds.hpp>
#include <ontic/testing/query_cases.hpp>
#include <ontic/testing/reaction_cases.hpp>
#include <ontic/testing/report.hpp>
#include <ontic/testing/share_cases.hpp>
#include <ontic/testing/write_cases.hpp>

#include <string_view>

// The conformance suite: one body of tests that every adapter passes. It needs no test framework.

namespace ontic::testing {

/// Runs the suite. `with_backend(test)` must make a new, empty `B` and call `test` with it; this
/// form suits a backend that needs arguments, or an engine that has to outlive it.
template <class B, class WithBackend>
[[nodiscard]] Report check_adapter(WithBackend&& with_backend) {
    Report report;
    const auto run = [&](std::string_view test, void (*body)(detail::conformance::Checker&, B&)) {
        detail::conformance::Checker check{report, test};
        bool ran = false;
        const Result<void> ended = detail::catch_all([&] {
            with_backend([&](B& backend) {
                ran = true;
                body(check, backend);
            });
        });
        if (!ended) check.fail(ended.error().message());
        if (!ran) check.fail("no backend was made for it");
        check.finish();
    };
#define ONTIC_RUN(test) run(#test, &detail::conformance::test<B>)
    ONTIC_RUN(spawn_gives_each_field_a_component);
    ONTIC_RUN(set_adds_or_replaces_and_erase_takes_away);
    ONTIC_RUN(a_component_outside_the_kind_is_held_or_refused);
    ONTIC_RUN(dead_and_null_handles_are_refused);
    ONTIC_RUN(a_dead_handle_does_not_find_the_next_entity);
    ONTIC_RUN(an_entity_stands_for_an_id);
    ONTIC_RUN(spawn_n_makes_all_or_none);
    ONTIC_RUN(a_component_is_released_exactly_once);
    ONTIC_RUN(a_backend_has_one_of_each_resource);
    ONTIC_RUN(hash_is_the_same_as_on_every_backend);
    ONTIC_RUN(commands_run_in_order_and_report_what_they_skip);
    ONTIC_RUN(extract_gives_back_what_was_stored);
    ONTIC_RUN(update_replaces_adds_and_erases);
    ONTIC_RUN(computed_fields_follow_their_inputs);
    ONTIC_RUN(a_lazy_field_is_made_once);
    ONTIC_RUN(custom_runs_after_its_needs_and_can_refuse);
    ONTIC_RUN(set_checks_what_a_component_needs);
    ONTIC_RUN(adopt_tags_an_entity_that_has_the_components);
    ONTIC_RUN(each_matches_by_its_parameters);
    ONTIC_RUN(query_and_each_block_agree_with_each);
    ONTIC_RUN(entities_destroyed_in_a_query_go_when_it_ends);
    ONTIC_RUN(changes_in_a_query_wait_and_keep_their_order);
    ONTIC_RUN(writes_add_up_whatever_is_queued);
    ONTIC_RUN(a_set_after_an_erase_is_seen_and_kept);
    ONTIC_RUN(nested_queries_and_operations_share_one_value);
    ONTIC_RUN(spawns_wait_in_a_query_and_in_spawn_n);
    ONTIC_RUN(ensure_in_a_query_makes_the_field_once);
    ONTIC_RUN(a_share_is_read_filtered_and_batched);
    ONTIC_RUN(writing_a_share_changes_one_entity_when_the_query_ends);
    ONTIC_RUN(a_world_share_stands_behind_every_entity);
    ONTIC_RUN(children_keep_their_order_and_go_with_their_parent);
    ONTIC_RUN(no_entity_becomes_its_own_ancestor);
    ONTIC_RUN(parent_first_puts_each_entity_after_its_ancestors);
    ONTIC_RUN(handlers_change_erase_and_destroy);
#undef ONTIC_RUN
    return report;
}

/// Runs the suite on default-constructed backends.
template <class B>
[[nodiscard]] Report check_adapter() {
    return check_adapter<B>([](auto&& test) {
        B backend{};
        test(backend);
    });
}

} // namespace ontic::testing
