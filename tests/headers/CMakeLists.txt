# Each header, alone in a source file of its own. The sanitizers would add nothing.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

set(root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)

set(targets headers_alone details_alone)
foreach(target IN LISTS targets)
  add_library(${target} OBJECT)
  target_link_libraries(${target} PRIVATE ontic::ontic)
  ontic_own_target(${target})
  ontic_check_syntax_only(${target})
endforeach()
# No user includes a header in detail/, so those may count on the commonest standard headers.
ontic_precompile(details_alone <array> <atomic> <memory> <memory_resource> <optional> <span> <string>
                 <vector>)

foreach(part eigen entt flecs glm tbb)
  if(TARGET ontic::${part})
    foreach(target IN LISTS targets)
      target_link_libraries(${target} PRIVATE ontic::${part})
    endforeach()
  else()
    list(FILTER headers EXCLUDE REGEX "/${part}[./]")
  endif()
endforeach()

foreach(header IN LISTS headers)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  if(header MATCHES "/detail/")
    target_sources(details_alone PRIVATE ${source})
  else()
    target_sources(headers_alone PRIVATE ${source})
  endif()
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

add_test(NAME headers.layers COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
         -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_test(NAME headers.old_standard
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${root} -xc++ ${root}/ontic/ontic.hpp)
  set_tests_properties(headers.old_standard PROPERTIES
    PASS_REGULAR_EXPRESSION "needs C\\+\\+20" FAIL_REGULAR_EXPRESSION " error: .* error: ")
endif()
