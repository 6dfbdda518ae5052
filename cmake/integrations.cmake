# The compiled parts that need an outside library. Each is built where that library is found.

find_package(Bullet QUIET)
if(Bullet_FOUND)
  ontic_add_part(bullet
    src/integrations/bullet_bodies.cpp
    src/integrations/bullet_settings.cpp
    src/integrations/bullet_simulation.cpp
    src/integrations/bullet_sleep.cpp)
  ontic_compile_in_batches(ontic_bullet 4)
  target_include_directories(ontic_bullet SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
  target_link_libraries(ontic_bullet PUBLIC
    ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
elseif(PROJECT_IS_TOP_LEVEL)
  ontic_skip("ontic::bullet" "Bullet (libbullet-dev)")
endif()
