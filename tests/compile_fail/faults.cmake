# Usage: add_fault_tests(PREFIX SOURCE COMPILER FLAGS...)
# Each `#ifdef FAULT_name // text | text...` in the source is one test: with that macro defined there
# must be exactly one error, ours, and the output must have each text in it.
function(add_fault_tests prefix source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} faults REGEX "^#ifdef FAULT_")
  foreach(line IN LISTS faults)
    string(REGEX MATCH "FAULT_([a-z_]+) // (.+)" _ "${line}")
    add_test(NAME ${prefix}.${CMAKE_MATCH_1} COMMAND ${CMAKE_COMMAND}
      "-DCOMPILER=${ARGN}" -DINCLUDE=${PROJECT_SOURCE_DIR}/include
      -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source} -DFAULT=${CMAKE_MATCH_1}
      "-DEXPECTED=${CMAKE_MATCH_2}" -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_error.cmake)
    set_tests_properties(${prefix}.${CMAKE_MATCH_1} PROPERTIES FIXTURES_REQUIRED ${prefix})
  endforeach()
endfunction()
