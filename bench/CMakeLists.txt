find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND OR NOT TARGET ontic::entt)
  ontic_skip("the benchmarks" "Google Benchmark (libbenchmark-dev) and EnTT 3.16")
  return()
endif()

add_executable(ontic_bench main.cpp on_entt.cpp on_floor.cpp on_frame.cpp on_reactions.cpp on_shares.cpp on_table.cpp on_world.cpp)
target_link_libraries(ontic_bench PRIVATE ontic::entt benchmark::benchmark)
ontic_own_target(ontic_bench)

if(TARGET ontic::bevy AND TARGET ontic::legion)
  target_sources(ontic_bench PRIVATE on_rust.cpp)
  target_compile_definitions(ontic_bench PRIVATE BENCH_HAS_RUST)
  ontic_link_crate(ontic_bench PRIVATE ontic-bench-peers)
endif()

# The second copy has file-local components, for which the adapter makes one more check.
foreach(target adapter_cost adapter_cost_local)
  add_executable(${target} adapter_cost.cpp)
  target_link_libraries(${target} PRIVATE ontic::entt)
  ontic_own_target(${target})
endforeach()
target_compile_definitions(adapter_cost_local PRIVATE FILE_LOCAL_COMPONENTS)

foreach(target share_cost table_cost world_cost)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE ontic::ontic)
  ontic_own_target(${target})
endforeach()
