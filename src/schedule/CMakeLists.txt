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
