target_sources(ontic PRIVATE
  access.cpp
  any_system.cpp
  game_loop.cpp
  order.cpp
  parameters.cpp
  plan.cpp
  scheduler.cpp
  stage_runner.cpp
  system.cpp
  thread_pool.cpp
  zones.cpp
)
# A program that brings its own copy of the pool then doesn't get this one with a batch.
set_source_files_properties(thread_pool.cpp TARGET_DIRECTORY ontic PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
