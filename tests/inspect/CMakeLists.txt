if(NOT TARGET ontic::diagnostics)
  return()
endif()

# The preset "threads" runs the tests that have this label under ThreadSanitizer.
set(threaded LABELS ontic_thread_tests)

add_test_program(diagnostics_tests defined_types_test.cpp diagnostics_test.cpp)
target_link_libraries(diagnostics_tests PRIVATE ontic::diagnostics)
target_include_directories(diagnostics_tests SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE})
target_include_directories(diagnostics_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
gtest_discover_tests(diagnostics_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${threaded})
find_program(ONTIC_DOT dot)
if(ONTIC_DOT)
  set_source_files_properties(diagnostics_test.cpp PROPERTIES COMPILE_DEFINITIONS TEST_DOT="${ONTIC_DOT}")
else()
  ontic_skip("the test of DOT in Graphviz" "Graphviz (graphviz)")
endif()

if(NOT TARGET ontic::inspect)
  return()
endif()

target_sources(diagnostics_tests PRIVATE connection_test.cpp inspector_test.cpp)
target_link_libraries(diagnostics_tests PRIVATE ontic::inspect httplib::httplib)

add_executable(inspected_game inspected_game.cpp)
target_link_libraries(inspected_game PRIVATE ontic::inspect)
ontic_own_target(inspected_game)
if(TARGET ontic::entt)
  target_link_libraries(inspected_game PRIVATE ontic::entt)
  target_compile_definitions(inspected_game PRIVATE TEST_HAS_ENTT)
endif()

# Debian installs Selenium for its own Python, which need not be the first on PATH.
find_program(ONTIC_PYTHON python3 HINTS /usr/bin)
if(NOT ONTIC_PYTHON)
  ontic_skip("the inspector's tests" "Python 3 (python3)")
  return()
endif()

set(scripts api server)
find_program(ONTIC_CHROMEDRIVER chromedriver)
execute_process(COMMAND ${ONTIC_PYTHON} -c "import selenium" RESULT_VARIABLE no_selenium ERROR_QUIET)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # The other two scripts test the page, in which a sanitizer sees nothing.
elseif(ONTIC_CHROMEDRIVER AND NOT no_selenium)
  list(APPEND scripts page intent)
else()
  ontic_skip("the test of the inspector's page"
             "Chromium and Selenium (chromium, chromium-driver, python3-selenium)")
endif()

foreach(script IN LISTS scripts)
  add_test(NAME inspector.${script} COMMAND ${ONTIC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set_tests_properties(inspector.${script} PROPERTIES
    ENVIRONMENT "INSPECTED_GAME=$<TARGET_FILE:inspected_game>;CHROMEDRIVER=${ONTIC_CHROMEDRIVER}")
endforeach()
set_tests_properties(inspector.server PROPERTIES ${threaded})
