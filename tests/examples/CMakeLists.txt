set(source ${PROJECT_SOURCE_DIR}/examples/shooter)

if(NOT TARGET shooter_game)
  return()
endif()

add_test_program(shooter_test shooter_test.cpp)
target_compile_definitions(shooter_test PRIVATE SHOOTER_LEVEL="${source}/level.json")
target_link_libraries(shooter_test PRIVATE shooter_game)
add_test(NAME example.shooter.rules COMMAND shooter_test)

if(NOT TARGET shooter)
  return()
endif()

find_program(ONTIC_PYTHON python3 HINTS /usr/bin)
find_program(ONTIC_XVFB Xvfb)
find_program(ONTIC_XDOTOOL xdotool)
if(NOT ONTIC_PYTHON OR NOT ONTIC_XVFB OR NOT ONTIC_XDOTOOL)
  ontic_skip("the tests that play the shooter" "Xvfb, xdotool and Python 3 (xvfb, xdotool, python3)")
  return()
endif()

set(engines World,Tables)
if(TARGET ontic::entt)
  string(APPEND engines ,EnTT)
endif()
if(TARGET ontic::flecs)
  string(APPEND engines ,Flecs)
endif()

# A test for each case, so that each has its own time limit.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/shooter_play_test.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} cases REGEX "^    def test_")
list(TRANSFORM cases REPLACE "^    def test_([a-z0-9_]+).*" "\\1")
foreach(case IN LISTS cases)
  add_test(NAME example.shooter.play.${case} COMMAND ${ONTIC_PYTHON} -B ${script} Play.test_${case})
  set_property(TEST example.shooter.play.${case} PROPERTY ENVIRONMENT
    SHOOTER=$<TARGET_FILE:shooter> SHOOTER_LEVEL=${source}/level.json SHOOTER_ENGINES=${engines})
endforeach()
