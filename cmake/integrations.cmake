# The compiled parts that need an outside library. Each is built where that library is found.

find_package(Bullet QUIET)
if(Bullet_FOUND)
  add_library(ontic_bullet src/integrations/bullet_bodies.cpp src/integrations/bullet_simulation.cpp)
  add_library(ontic::bullet ALIAS ontic_bullet)
  set_target_properties(ontic_bullet PROPERTIES EXPORT_NAME bullet POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON)
  target_include_directories(ontic_bullet SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
  target_link_libraries(ontic_bullet PUBLIC
    ontic::ontic ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
  ontic_own_target(ontic_bullet)
  list(APPEND ontic_installed_targets ontic_bullet)
elseif(PROJECT_IS_TOP_LEVEL)
  ontic_skip("ontic::bullet" "Bullet (libbullet-dev)")
endif()
