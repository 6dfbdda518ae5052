# The adapters whose tests are programs of their own. EnTT's are in ontic_tests.

# Usage: add_adapter_tests(NAME SOURCES...)
function(add_adapter_tests name)
  add_test_program(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# Usage: add_fuzzer(NAME SOURCE LIBRARIES...)
# See ./dev fuzz. Without Clang's fuzzer, NAME_fuzz_target is there for a test to call.
function(add_fuzzer name source)
  add_library(${name}_fuzz_target OBJECT ${source})
  target_link_libraries(${name}_fuzz_target PUBLIC ${ARGN})
  ontic_own_target(${name}_fuzz_target)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(${name}_fuzz)
    target_link_libraries(${name}_fuzz PRIVATE ${name}_fuzz_target)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(${name}_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
endfunction()

if(TARGET ontic::bevy AND TARGET ontic::legion)
  add_adapter_tests(rust_tests rust/bevy_test.cpp rust/both_test.cpp rust/cloning_test.cpp
                    rust/conformance_test.cpp rust/mirrors_test.cpp)
  ontic_link_crate(rust_tests PRIVATE ontic-test-host)
  if(TARGET ontic::io)
    target_sources(rust_tests PRIVATE runtime_types.cpp rust/runtime_types_test.cpp
                   rust/saves_test.cpp)
    target_link_libraries(rust_tests PRIVATE ontic::diagnostics)
  endif()
endif()

add_adapter_tests(object_tests godot/conformance_test.cpp godot/engine_test.cpp godot/instances_test.cpp
                  godot/metadata_test.cpp godot/parser_test.cpp godot/paths_test.cpp godot/real_test.cpp
                  godot/scene_test.cpp scene_positions_test.cpp scene_test.cpp)
target_link_libraries(object_tests PRIVATE ontic::godot)
if(TARGET ontic::io)
  target_sources(object_tests PRIVATE objects_saves_test.cpp)
  target_link_libraries(object_tests PRIVATE ontic::io)
endif()
if(TARGET example_osg)
  target_sources(object_tests PRIVATE osg_test.cpp)
  target_link_libraries(object_tests PRIVATE example_osg)
endif()
find_program(ONTIC_GODOT godot3-server)
if(ONTIC_GODOT)
  target_compile_definitions(object_tests PRIVATE TEST_GODOT="${ONTIC_GODOT}")
else()
  ontic_skip("the tests in Godot 3" "Godot 3 (godot3-server)")
endif()

add_fuzzer(godot godot/fuzz.cpp ontic::godot)
target_link_libraries(object_tests PRIVATE godot_fuzz_target)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_test(NAME entt.versions COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/entt_versions -DCOMPILER=${CMAKE_CXX_COMPILER}
    "-DGENERATOR=${CMAKE_GENERATOR}" -DMAKE=${CMAKE_MAKE_PROGRAM} -P ${CMAKE_CURRENT_SOURCE_DIR}/entt_versions.cmake)
endif()

# No package registry has Flecs, so even CI may be without it.
if(TARGET ontic::flecs)
  add_adapter_tests(flecs_tests flecs_conformance_test.cpp flecs_positions_test.cpp flecs_test.cpp
                    flecs_writes_test.cpp)
  target_link_libraries(flecs_tests PRIVATE ontic::flecs)
  # It repeats another file's local type on purpose.
  set_source_files_properties(flecs_conformance_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(TARGET ontic::io)
    target_sources(flecs_tests PRIVATE flecs_handles_test.cpp flecs_saves_test.cpp
                   flecs_scopes_test.cpp flecs_singletons_test.cpp flecs_runtime_types_test.cpp
                   runtime_types.cpp)
    target_link_libraries(flecs_tests PRIVATE ontic::diagnostics)
  endif()
else()
  message(NOTICE "Ontic: skipping the Flecs adapter's tests, and the Flecs code in the manual and in "
                 "tests/by_hand. They need Flecs 4.1: set flecs_ROOT.")
  add_test(NAME Flecs COMMAND ${CMAKE_COMMAND} -E echo "skipped: Flecs was not found")
  set_tests_properties(Flecs PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
