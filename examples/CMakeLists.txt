add_executable(arena arena/main.cpp arena/on_custom.cpp arena/on_tables.cpp arena/on_world.cpp)
target_link_libraries(arena PRIVATE ontic::ontic)
# A fused multiply-add rounds differently, and a compiler may fuse one backend's loop and not another's.
target_compile_options(arena PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
ontic_own_target(arena)
if(TARGET ontic::entt)
  target_sources(arena PRIVATE arena/on_entt.cpp)
  target_link_libraries(arena PRIVATE ontic::entt)
  target_compile_definitions(arena PRIVATE ARENA_HAS_ENTT)
endif()

add_executable(custom_ecs custom_ecs/main.cpp)
target_link_libraries(custom_ecs PRIVATE ontic::testing)
ontic_own_target(custom_ecs)

add_executable(particles particles/main.cpp)
target_link_libraries(particles PRIVATE ontic::ontic)
ontic_own_target(particles)
