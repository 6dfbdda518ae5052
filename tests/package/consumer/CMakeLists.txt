cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
enable_testing()

if(ONTIC_URL)
  include(FetchContent)
  FetchContent_Declare(ontic GIT_REPOSITORY ${ONTIC_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ontic)
  # Only to save time: most of the library's is spent on reading headers.
  ontic_precompile(ontic <ontic/ontic.hpp>)

  add_executable(core core.cpp)
  target_link_libraries(core PRIVATE ontic::ontic)
  add_test(NAME core COMMAND core)
  set_tests_properties(core PROPERTIES PASS_REGULAR_EXPRESSION " ran\nchecked: update Ship")
else()
  find_package(ontic 0.1 REQUIRED ${COMPONENTS})
endif()

# These are copied here from the documentation.
file(GLOB programs RELATIVE ${PROJECT_SOURCE_DIR} with_*.cpp)
if(with_io.cpp IN_LIST programs) # as docs/installing.md has it
  list(REMOVE_ITEM programs with_io.cpp)
  add_executable(game with_io.cpp)
  find_package(ontic 0.1 REQUIRED COMPONENTS io)
  target_link_libraries(game PRIVATE ontic::io)
  add_test(NAME with_io COMMAND game)
endif()
foreach(source IN LISTS programs)
  string(REGEX REPLACE "^with_(.*)\\.cpp$" "\\1" part ${source})
  add_executable(with_${part} ${source})
  target_link_libraries(with_${part} PRIVATE ontic::${part})
  add_test(NAME with_${part} COMMAND with_${part})
endforeach()

target_link_libraries(with_ontic PRIVATE ontic::deterministic ontic::testing)
target_compile_options(with_ontic PRIVATE -Wall -Wextra -Wconversion -Werror)
set_tests_properties(with_ontic PROPERTIES PASS_REGULAR_EXPRESSION "^x = 3, health = 50\n$")
