find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND OR NOT TARGET ontic::entt OR NOT ONTIC_JSON_INCLUDE OR NOT ONTIC_CLI11_INCLUDE)
  ontic_skip("the benchmarks"
    "Google Benchmark, nlohmann-json, CLI11 (libbenchmark-dev, nlohmann-json3-dev, libcli11-dev) and EnTT 3.16")
  return()
endif()

# The runner measures nothing itself, and is slow to optimise. As an archive it is linked after the
# contenders, whose copies of any inline function are therefore the ones that are kept.
add_library(bench_runner STATIC
  runner/json.cpp runner/main.cpp runner/results.cpp runner/tables.cpp runner/targets.cpp)
target_include_directories(bench_runner SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE} ${ONTIC_CLI11_INCLUDE})
target_compile_features(bench_runner PRIVATE cxx_std_20)
target_compile_options(bench_runner PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" flags)
target_compile_definitions(bench_runner PRIVATE
  "BENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${flags}\"")
target_link_libraries(bench_runner PUBLIC benchmark::benchmark)
ontic_own_target(bench_runner)

add_executable(ontic_bench footprint.cpp
  duels/reactions.cpp duels/shares.cpp duels/snapshot.cpp duels/table.cpp duels/threads.cpp
  race/arena_on_entt.cpp race/arena_on_world.cpp race/on_entt.cpp race/on_floor.cpp race/on_world.cpp)
target_link_libraries(ontic_bench PRIVATE ontic::entt bench_runner)
set_property(SOURCE race/on_world.cpp PROPERTY COMPILE_DEFINITIONS "BENCH_ONTIC_VERSION=\"${PROJECT_VERSION}\"")
ontic_own_target(ontic_bench)

if(TARGET ontic::flecs)
  target_sources(ontic_bench PRIVATE race/arena_on_flecs.cpp race/on_flecs.cpp)
  target_compile_definitions(bench_runner PRIVATE BENCH_HAS_FLECS)
  target_link_libraries(ontic_bench PRIVATE ontic::flecs)
else()
  message(NOTICE "Ontic: racing without Flecs. Set flecs_ROOT to an installed release build of 4.1.")
endif()

find_package(gaia CONFIG QUIET)
if(gaia_FOUND)
  target_sources(ontic_bench PRIVATE race/on_gaia.cpp)
  target_compile_definitions(bench_runner PRIVATE BENCH_HAS_GAIA)
  target_link_libraries(ontic_bench PRIVATE gaia::gaia Threads::Threads)
  # Gaia 0.9 installs gaia.h one folder below where its target looks.
  target_include_directories(ontic_bench SYSTEM PRIVATE ${gaia_INCLUDE_DIR})
else()
  message(NOTICE "Ontic: racing without Gaia-ECS. Set gaia_ROOT to an installed copy of 0.9.")
endif()

if(TARGET ontic::bevy AND TARGET ontic::legion)
  target_sources(ontic_bench PRIVATE duels/rust.cpp race/on_bevy.cpp)
  target_compile_definitions(bench_runner PRIVATE BENCH_HAS_RUST)
  ontic_link_crate(ontic_bench PRIVATE ontic-bench-peers)
  file(READ ${PROJECT_SOURCE_DIR}/bridges/Cargo.lock lock)
  string(REGEX MATCH "name = \"bevy_ecs\"\nversion = (\"[^\"]+\")" _ "${lock}")
  set_property(SOURCE race/on_bevy.cpp PROPERTY COMPILE_DEFINITIONS BENCH_BEVY_VERSION=${CMAKE_MATCH_1})
endif()

# The second copy has file-local components, for which the adapter makes one more check.
foreach(target adapter_cost adapter_cost_local)
  add_executable(${target} adapter_cost.cpp)
  target_link_libraries(${target} PRIVATE ontic::entt)
  ontic_own_target(${target})
endforeach()
target_compile_definitions(adapter_cost_local PRIVATE FILE_LOCAL_COMPONENTS)

foreach(target any_cost scaling_cost share_cost table_cost world_cost)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE ontic::ontic)
  ontic_own_target(${target})
endforeach()

# Only for their compile commands, which compile_time.py reads.
foreach(name small_ontic small_entt small_flecs game_ontic game_entt game_flecs)
  string(REGEX REPLACE ".*_" "" library ${name})
  if(TARGET ontic::${library})
    add_executable(compile_${name} EXCLUDE_FROM_ALL compile/${name}.cpp)
    target_link_libraries(compile_${name} PRIVATE ontic::${library})
    ontic_own_target(compile_${name})
  endif()
endforeach()

if(TARGET ontic::io)
  add_executable(compile_save_ontic EXCLUDE_FROM_ALL compile/save_ontic.cpp)
  target_link_libraries(compile_save_ontic PRIVATE ontic::io)
  ontic_own_target(compile_save_ontic)
endif()

if(TARGET ontic::bevy)
  add_executable(bevy_cost bevy_cost.cpp)
  target_link_libraries(bevy_cost PRIVATE ontic::bevy)
  ontic_own_target(bevy_cost)
endif()

if(TARGET ontic::flecs)
  add_executable(flecs_cost flecs_cost.cpp)
  target_link_libraries(flecs_cost PRIVATE ontic::flecs)
  ontic_own_target(flecs_cost)
endif()

if(TARGET ontic::io AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(save_bench saves.cpp)
  target_link_libraries(save_bench PRIVATE ontic::io ontic::entt)
  target_include_directories(save_bench SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE})
  ontic_own_target(save_bench)
endif()

if(TARGET ontic::diagnostics)
  add_executable(profile_cost profile_cost.cpp)
  target_include_directories(profile_cost PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(profile_cost PRIVATE ontic::diagnostics)
  ontic_own_target(profile_cost)
endif()
