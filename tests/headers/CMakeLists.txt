# Each public header, alone in a source file of its own. The sanitizers would add nothing.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

set(root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)

add_library(headers_alone OBJECT)
target_link_libraries(headers_alone PRIVATE ontic::ontic)
ontic_own_target(headers_alone)
ontic_check_syntax_only(headers_alone)

foreach(part eigen entt flecs glm tbb)
  if(TARGET ontic::${part})
    target_link_libraries(headers_alone PRIVATE ontic::${part})
  else()
    list(FILTER headers EXCLUDE REGEX "/${part}[./]")
  endif()
endforeach()

foreach(header IN LISTS headers)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  target_sources(headers_alone PRIVATE ${source})
endforeach()

# All of them together, after the macros that <windows.h> leaves behind. Other libraries' headers come
# first, since those macros would break them.
set(theirs "")
foreach(header IN LISTS headers)
  file(STRINGS ${root}/${header} lines REGEX "^#include <")
  list(APPEND theirs ${lines})
endforeach()
list(FILTER theirs EXCLUDE REGEX "<ontic/|<meta>")
list(REMOVE_DUPLICATES theirs)
list(JOIN theirs "\n" theirs)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE ours)
list(JOIN ours "" ours)
configure_file(after_windows.cpp.in after_windows.cpp @ONLY)
target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/after_windows.cpp)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_test(NAME headers.old_standard
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${root} -xc++ ${root}/ontic/ontic.hpp)
  set_tests_properties(headers.old_standard PROPERTIES
    PASS_REGULAR_EXPRESSION "needs C\\+\\+20" FAIL_REGULAR_EXPRESSION " error: .* error: ")
endif()
