# The programs LISTED and ANNOTATED must succeed, and print the same.

execute_process(COMMAND ${LISTED} OUTPUT_VARIABLE listed COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${ANNOTATED} OUTPUT_VARIABLE annotated COMMAND_ERROR_IS_FATAL ANY)
if(NOT listed STREQUAL annotated)
  message(FATAL_ERROR "With lists:\n${listed}\nWith annotations:\n${annotated}")
endif()
