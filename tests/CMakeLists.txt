option(ONTIC_ONLY_CORE_TESTS "Test only the core and the arena, as on other platforms" OFF)
set(ONTIC_GTEST_SOURCE "" CACHE PATH "GoogleTest's source, for a platform that has no installed copy")
if(ONTIC_GTEST_SOURCE)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${ONTIC_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()
find_package(Threads REQUIRED)
find_package(rapidcheck CONFIG QUIET)
include(GoogleTest)
include(compile_fail/faults.cmake)

# For an object library that is never linked: its sources are checked, and no code is made.
function(ontic_check_syntax_only target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND UNIX)
    set_target_properties(${target} PROPERTIES
      CXX_COMPILER_LAUNCHER "sh;${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/check_syntax.sh")
  endif()
endfunction()

# One precompiled header for all the programs that use GoogleTest.
file(CONFIGURE OUTPUT prelude.cpp CONTENT "")
add_library(test_prelude OBJECT ${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp)
target_link_libraries(test_prelude PRIVATE ontic::ontic GTest::gtest Threads::Threads)
ontic_own_target(test_prelude)
ontic_precompile(test_prelude <gtest/gtest.h> <ontic/ontic.hpp> <ontic/io.hpp> <filesystem> <fstream>
                 <random> <thread> <unordered_map> <unordered_set>)

# Usage: add_test_program(NAME SOURCES...)
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(${name} PRIVATE ontic::testing GTest::gtest_main Threads::Threads)
  ontic_own_target(${name})
  ontic_precompile(${name} REUSE_FROM test_prelude)
  if(NOT MINGW) # An object file for Windows can't hold so many names.
    ontic_compile_in_batches(${name} 7)
  endif()
endfunction()

add_test_program(ontic_tests
  backend/adapter_test.cpp
  backend/attributes_test.cpp
  backend/change_queue_test.cpp
  backend/commands_test.cpp
  backend/copies_test.cpp
  backend/hash_test.cpp
  backend/hierarchy_test.cpp
  backend/positions_test.cpp
  backend/queued_writes_test.cpp
  backend/roles_test.cpp
  core/hash_table_test.cpp
  core/reflect_test.cpp
  core/result_test.cpp
  events/bus_test.cpp
  events/detached_test.cpp
  events/farewell_test.cpp
  events/handlers_test.cpp
  events/reader_pace_test.cpp
  events/unloading_test.cpp
  kind/dynamic_schema_test.cpp
  kind/kind_test.cpp
  platforms/numbers_test.cpp
  query/any_backend_test.cpp
  query/cursor_test.cpp
  query/query_test.cpp
  schedule/checkpoint_test.cpp
  schedule/game_loop_test.cpp
  schedule/generated_test.cpp
  schedule/lookup_test.cpp
  schedule/roles_test.cpp
  schedule/schedule_test.cpp
  support/elsewhere.cpp
  table/family_test.cpp
  table/path_test.cpp
  table/tables_test.cpp
  type/builder_test.cpp
  type/type_test.cpp
  world/changes_test.cpp
  world/conformance_test.cpp
  world/equal_shares_test.cpp
  world/failure_test.cpp
  world/handles_test.cpp
  world/large_test.cpp
  world/memory_test.cpp
  world/observers_test.cpp
  world/pointees_test.cpp
  world/pools_test.cpp
  world/reclaim_test.cpp
  world/reentry_test.cpp
  world/snapshot_test.cpp
  world/storage_test.cpp
  world/types_test.cpp
  world/unload_test.cpp)
set_source_files_properties(
  support/elsewhere.cpp  # repeats another file's local type on purpose
  world/failure_test.cpp # adds attributes to a type that others use
  adapters/entt_conformance_test.cpp schedule/schedule_test.cpp world/conformance_test.cpp # see tidy.sh
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# These also run under ThreadSanitizer, which builds nothing else.
add_test_program(ontic_thread_tests
  schedule/parallel_test.cpp
  world/missed_changes_test.cpp
  world/scopes_test.cpp)

foreach(target ontic_tests ontic_thread_tests)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  if(TARGET ontic::entt)
    target_link_libraries(${target} PRIVATE ontic::entt)
    target_compile_definitions(${target} PRIVATE TEST_HAS_ENTT)
  endif()
  if(TARGET rapidcheck)
    target_link_libraries(${target} PRIVATE rapidcheck)
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${target} ENVIRONMENT "RC_PARAMS=seed=20 max_success=60 max_size=24")
endforeach()

target_link_libraries(ontic_tests PRIVATE ontic::platform)

if(TARGET ontic::entt)
  target_sources(ontic_tests PRIVATE adapters/entt_conformance_test.cpp adapters/entt_test.cpp)
endif()

if(TARGET rapidcheck)
  target_sources(ontic_tests PRIVATE backend/model_test.cpp world/shares_model_test.cpp
    world/snapshot_model_test.cpp)
  target_sources(ontic_thread_tests PRIVATE schedule/determinism_test.cpp)
else()
  ontic_skip("the property tests" "RapidCheck (librapidcheck-dev)")
endif()

add_subdirectory(integrations)

add_executable(steady_frame schedule/steady_frame.cpp)
target_link_libraries(steady_frame PRIVATE ontic::ontic)
ontic_own_target(steady_frame)
add_test(NAME schedule.steady_frame COMMAND steady_frame)

# Queries have second copies of their loops only where the compiler optimises.
add_executable(optimised_tests query/optimised_test.cpp)
target_link_libraries(optimised_tests PRIVATE ontic::ontic GTest::gtest_main)
target_compile_options(optimised_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O2>)
ontic_own_target(optimised_tests)
gtest_discover_tests(optimised_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# Usage: add_plugin(NAME SOURCE TEST_SOURCE MACRO)
# A library with its own copy of Ontic. The test finds its path in the macro.
function(add_plugin name source test macro)
  add_library(${name} MODULE ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ontic::ontic)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  ontic_own_target(${name})
  add_dependencies(ontic_tests ${name})
  set_property(SOURCE ${test} APPEND PROPERTY COMPILE_DEFINITIONS "${macro}=\"$<TARGET_FILE:${name}>\"")
endfunction()

add_plugin(test_plugin world/plugin.cpp world/types_test.cpp TEST_PLUGIN_PATH)
add_plugin(test_guest world/guest.cpp world/unload_test.cpp TEST_GUEST_PATH)
add_plugin(test_listener events/listener_plugin.cpp events/unloading_test.cpp TEST_LISTENER_PATH)
# Otherwise the loader would keep these mapped after dlclose, and a stale pointer would go unnoticed.
foreach(name test_guest test_listener)
  target_compile_options(${name} PRIVATE $<$<AND:$<PLATFORM_ID:Linux>,$<CXX_COMPILER_ID:GNU>>:-fno-gnu-unique>)
  target_link_options(${name} PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
endforeach()

foreach(target arena shooter_game)
  if(TARGET ${target} AND NOT ONTIC_ONLY_CORE_TESTS)
    ontic_compile_in_batches(${target} 8)
  endif()
endforeach()

add_test(NAME example.arena COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
         -DARENA=$<TARGET_FILE:arena> -P ${CMAKE_CURRENT_SOURCE_DIR}/arena.cmake)

add_subdirectory(platforms)
if(ONTIC_ONLY_CORE_TESTS)
  return()
endif()

add_subdirectory(adapters)
add_subdirectory(io)
add_subdirectory(assets)
add_subdirectory(inspect)

add_test(NAME example.custom_ecs COMMAND custom_ecs)
add_test(NAME example.particles COMMAND particles)
foreach(example duel mod osg_scene sprites transforms)
  if(NOT TARGET ${example})
    continue()
  endif()
  add_test(NAME example.${example} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${example}>
           -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/examples/${example}.txt
           -P ${CMAKE_CURRENT_SOURCE_DIR}/examples/expect_output.cmake)
endforeach()

add_subdirectory(examples)
add_subdirectory(bench)
add_subdirectory(compile_fail)
add_subdirectory(package)
add_subdirectory(annotations)
add_subdirectory(headers)
add_subdirectory(manual)
add_subdirectory(gdb)
add_subdirectory(by_hand)
