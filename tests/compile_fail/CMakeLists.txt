# What must not compile. Each `#ifdef FAULT_name // text | text...` in these files is one test: with
# that macro defined there must be exactly one error, ours, and the output must have each text in
# it. With none defined, the `#else` twins are built as part of the project.

set(sources assets.cpp kinds.cpp objects.cpp operations.cpp queries.cpp reactions.cpp saves.cpp shares.cpp systems.cpp tables.cpp)
add_library(compile_fail_twins OBJECT ${sources})
target_link_libraries(compile_fail_twins PRIVATE ontic::ontic)
ontic_own_target(compile_fail_twins)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  return()
endif()

# Both compilers take prelude.hpp.gch for `-include prelude.hpp`, which halves each test's time.
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/prelude.hpp)
file(CONFIGURE OUTPUT ${prelude} CONTENT "#include <ontic/ontic.hpp>\n")
add_test(NAME compile_fail.prelude COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -w
         -I${PROJECT_SOURCE_DIR}/include -x c++-header ${prelude} -o ${prelude}.gch)
set_tests_properties(compile_fail.prelude PROPERTIES FIXTURES_SETUP prelude)

foreach(source IN LISTS sources)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} faults REGEX "^#ifdef FAULT_")
  foreach(line IN LISTS faults)
    string(REGEX MATCH "FAULT_([a-z_]+) // (.+)" _ "${line}")
    add_test(NAME compile_fail.${CMAKE_MATCH_1} COMMAND ${CMAKE_COMMAND}
      -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
      -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source} -DFAULT=${CMAKE_MATCH_1} -DPRELUDE=${prelude}
      "-DEXPECTED=${CMAKE_MATCH_2}" -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_error.cmake)
    set_tests_properties(compile_fail.${CMAKE_MATCH_1} PROPERTIES FIXTURES_REQUIRED prelude)
  endforeach()
endforeach()
