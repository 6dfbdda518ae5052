execute_process(
  COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C
          ${COMPILER} -fsyntax-only -w -I${INCLUDE} -DFAULT_${FAULT} ${SOURCE}
  OUTPUT_VARIABLE output ERROR_VARIABLE output)

string(REPLACE ";" "," text "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${text}")
string(REGEX MATCHALL "error: " marks "${text}")
list(LENGTH marks count)
if(NOT count EQUAL 1 OR NOT errors MATCHES "static.assert.*ontic: ")
  message(FATAL_ERROR "Wanted one static_assert of Ontic's, got ${count} errors:\n${output}")
endif()

# Quoted source lines don't count: the compiler itself has to name each text.
string(REGEX REPLACE "\n *[0-9]* \\|[^\n]*" "" text "${text}")
# GCC writes `char*` and `T&` where Clang writes `char *` and `T &`.
string(REGEX REPLACE " ([*&])" "\\1" text "${text}")
string(REGEX REPLACE " ([*&])" "\\1" wanted "${EXPECTED}")
string(REPLACE " | " ";" wanted "${wanted}")
foreach(part IN LISTS wanted)
  string(FIND "${text}" "${part}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "The error doesn't mention '${part}':\n${output}")
  endif()
endforeach()
