# The code that docs/by-hand.md counts. rust/ is a member of the Cargo workspace, and `cargo test`
# runs its cases.

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(ONTIC_PYTHON python3 HINTS /usr/bin)
if(ONTIC_PYTHON)
  add_test(NAME by_hand.count COMMAND ${ONTIC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/count_test.py)
else()
  ontic_skip("the count of lines" "Python 3 (python3)")
endif()

if(NOT TARGET ontic::entt OR NOT TARGET ontic::io)
  ontic_skip("the test of the counted code" "EnTT and ontic::io")
  return()
endif()

add_test_program(by_hand_tests work_test.cpp)
target_include_directories(by_hand_tests SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE})
target_link_libraries(by_hand_tests PRIVATE ontic::entt ontic::io)
if(TARGET ontic::flecs)
  target_link_libraries(by_hand_tests PRIVATE ontic::flecs)
  target_compile_definitions(by_hand_tests PRIVATE TEST_HAS_FLECS)
endif()
if(TARGET ontic::bevy AND TARGET ontic::legion)
  target_link_libraries(by_hand_tests PRIVATE ontic::bevy ontic::legion)
  target_compile_definitions(by_hand_tests PRIVATE TEST_HAS_RUST)
endif()
add_test(NAME by_hand.work COMMAND by_hand_tests)
