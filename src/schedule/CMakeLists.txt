target_sources(ontic PRIVATE
  access.cpp
  game_loop.cpp
  order.cpp
  plan.cpp
  scheduler.cpp
  stage_runner.cpp
  thread_pool.cpp
  zones.cpp
)
