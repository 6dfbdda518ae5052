cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
enable_testing()

if(ONTIC_URL)
  include(FetchContent)
  FetchContent_Declare(ontic GIT_REPOSITORY ${ONTIC_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ontic)
else()
  find_package(ontic 0.1 REQUIRED)
endif()

# The two sources are copied here from the documentation.
add_executable(readme readme.cpp)
target_link_libraries(readme PRIVATE ontic::ontic ontic::testing)
target_compile_options(readme PRIVATE -Wall -Wextra -Wconversion -Werror)
add_test(NAME readme COMMAND readme)
set_tests_properties(readme PROPERTIES PASS_REGULAR_EXPRESSION "^x = 3, health = 50\n$")

if(EXPECT_ENTT)
  add_executable(with_entt with_entt.cpp)
  target_link_libraries(with_entt PRIVATE ontic::entt)
  add_test(NAME with_entt COMMAND with_entt)
endif()
