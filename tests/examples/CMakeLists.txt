set(source ${PROJECT_SOURCE_DIR}/examples/shooter)

add_test(NAME example.tutorial COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/docs/tutorial.md
         -DSOURCE=${source} -P ${CMAKE_CURRENT_SOURCE_DIR}/snippets.cmake)
