# report.cpp on the types of listed.hpp, in C++20, and on those of annotated.hpp, with GCC 16.

if(NOT TARGET ontic::io OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

add_executable(listed_report report.cpp)
target_link_libraries(listed_report PRIVATE ontic::io)
ontic_own_target(listed_report)
add_test(NAME annotations.listed COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:listed_report>
         -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/report.txt
         -P ${PROJECT_SOURCE_DIR}/tests/examples/expect_output.cmake)

find_program(ONTIC_GCC16 g++-16)
find_program(ONTIC_GCC16 g++ PATHS ${PROJECT_SOURCE_DIR}/build/gcc16/bin NO_DEFAULT_PATH)
if(NOT ONTIC_GCC16)
  ontic_skip("the tests of C++26 annotations" "GCC 16 (conda-forge's gxx): set ONTIC_GCC16")
  return()
endif()
set(flags -std=c++26 -freflection -DTEST_ANNOTATED)

# It is linked with this build's libraries, by this build's compiler, but with GCC 16's libstdc++.
set(object ${CMAKE_CURRENT_BINARY_DIR}/annotated_report.o)
add_custom_command(OUTPUT ${object}
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${ONTIC_GCC16} ${flags} -fPIE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
          $<$<BOOL:${ONTIC_WARNINGS_AS_ERRORS}>:-Werror> -I${PROJECT_SOURCE_DIR}/include
          -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/report.cpp -o ${object}
  DEPENDS report.cpp DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM)
execute_process(COMMAND ${ONTIC_GCC16} -print-file-name=libstdc++.so
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
add_executable(annotated_report ${object})
set_target_properties(annotated_report PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(annotated_report PRIVATE ontic::io ${runtime})
add_test(NAME annotations.equal COMMAND ${CMAKE_COMMAND} -DLISTED=$<TARGET_FILE:listed_report>
         -DANNOTATED=$<TARGET_FILE:annotated_report> -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_equal.cmake)

add_fault_tests(annotations annotated.hpp ${ONTIC_GCC16} -xc++ ${flags})

# Without reflection, lists of attributes compile and an annotation doesn't.
set(unreflected ${ONTIC_GCC16} -std=c++26 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
                ${CMAKE_CURRENT_SOURCE_DIR}/unreflected.cpp)
add_test(NAME annotations.unreflected_lists COMMAND ${unreflected})
add_test(NAME annotations.unreflected COMMAND ${unreflected} -DANNOTATED)
set_tests_properties(annotations.unreflected PROPERTIES
  PASS_REGULAR_EXPRESSION "error: annotation.*ontic: annotations need -std=c..26 -freflection")
