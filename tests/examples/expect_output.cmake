# PROGRAM must succeed, and what it prints must start with the text of the file EXPECTED.

execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
string(FIND "${output}" "${expected}" at)
if(NOT at EQUAL 0)
  message(FATAL_ERROR "Wanted:\n${expected}\nGot:\n${output}")
endif()
