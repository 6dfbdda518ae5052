# The adapters whose tests are programs of their own. EnTT's are in ontic_tests.

# Usage: add_adapter_tests(NAME SOURCES...)
function(add_adapter_tests name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(${name} PRIVATE ontic::testing GTest::gtest_main Threads::Threads)
  target_compile_definitions(${name} PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  ontic_own_target(${name})
  ontic_precompile(${name} <gtest/gtest.h> <ontic/ontic.hpp>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

if(TARGET ontic::bevy AND TARGET ontic::legion)
  add_adapter_tests(rust_tests rust/bevy_test.cpp rust/both_test.cpp rust/conformance_test.cpp rust/mirrors_test.cpp)
  ontic_link_crate(rust_tests PRIVATE ontic-test-host)
endif()

# No package registry has Flecs, so even CI may be without it.
if(TARGET ontic::flecs)
  add_adapter_tests(flecs_tests flecs_conformance_test.cpp flecs_test.cpp)
  target_link_libraries(flecs_tests PRIVATE ontic::flecs)
else()
  message(NOTICE "Ontic: skipping the Flecs adapter's tests. They need Flecs 4.1: set flecs_ROOT.")
  add_test(NAME Flecs COMMAND ${CMAKE_COMMAND} -E echo "skipped: Flecs was not found")
  set_tests_properties(Flecs PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
