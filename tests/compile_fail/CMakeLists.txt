# What must not compile: see faults.cmake. With no fault defined, the `#else` twins are built as part
# of the project. The sanitizers would add nothing.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

set(sources adapters.cpp assets.cpp classes.cpp kinds.cpp objects.cpp operations.cpp queries.cpp
  reactions.cpp saves.cpp shares.cpp systems.cpp tables.cpp)
add_library(compile_fail_twins OBJECT ${sources})
target_link_libraries(compile_fail_twins PRIVATE ontic::ontic)
ontic_own_target(compile_fail_twins)
ontic_check_syntax_only(compile_fail_twins)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  return()
endif()

# Both compilers take prelude.hpp.gch for `-include prelude.hpp`, which halves each test's time.
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/prelude.hpp)
file(CONFIGURE OUTPUT ${prelude} CONTENT "#include <ontic/io.hpp>\n#include <ontic/ontic.hpp>\n")
add_test(NAME compile_fail.prelude COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -w
         -I${PROJECT_SOURCE_DIR}/include -x c++-header ${prelude} -o ${prelude}.gch)
set_tests_properties(compile_fail.prelude PROPERTIES FIXTURES_SETUP compile_fail)

foreach(source IN LISTS sources)
  add_fault_tests(compile_fail ${source} ${CMAKE_CXX_COMPILER} -std=c++20 -include ${prelude})
endforeach()
