if(NOT TARGET ontic::inspect)
  ontic_skip("the shooter" "ontic::inspect (libcpp-httplib-dev, nlohmann-json3-dev, libxxhash-dev)")
  return()
endif()

# The game without its window, which the tests also play.
add_library(shooter_game STATIC on_tables.cpp on_world.cpp)
target_link_libraries(shooter_game PUBLIC ontic::inspect ontic::io)
ontic_own_target(shooter_game)
foreach(engine entt flecs)
  if(TARGET ontic::${engine})
    string(TOUPPER ${engine} capitals)
    target_sources(shooter_game PRIVATE on_${engine}.cpp)
    target_link_libraries(shooter_game PRIVATE ontic::${engine})
    target_compile_definitions(shooter_game PUBLIC SHOOTER_HAS_${capitals})
  endif()
endforeach()

find_package(SDL2 2.0.18 CONFIG QUIET)
if(NOT TARGET SDL2::SDL2)
  ontic_skip("the shooter's window" "SDL2 2.0.18 (libsdl2-dev)")
  return()
endif()

add_executable(shooter main.cpp window.cpp)
target_compile_definitions(shooter PRIVATE SHOOTER_LEVEL="${CMAKE_CURRENT_SOURCE_DIR}/level.json"
                                           SHOOTER_SAVE="${CMAKE_CURRENT_BINARY_DIR}/save.json")
target_link_libraries(shooter PRIVATE shooter_game $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
ontic_own_target(shooter)
