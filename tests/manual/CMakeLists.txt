# The test manual.covered fails for each cpp, cmake, json or rust block of README.md and docs/ that
# no test has. To cover a new one, do one of these:
#
# - Quote it, line for line, from a source under tests/, examples/ or bridges/*/src/.
# - Place it in its page's scaffold, PAGE.cpp.in, which declares what the block assumes. A line
#   `@ text` there stands for the page's lines from the one that starts so, up to the next that
#   another mark names or to the block's end. `{ ... }` becomes `{}`. List a new scaffold below.
# - If it is a page's first block and a whole program, list it in tests/package/consume.cmake.

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
  return()
endif()

# The figures and cells of limits.md and backends.md, against the code.
add_test_program(manual_tables tables_test.cpp)
target_compile_definitions(manual_tables PRIVATE TEST_DOCS="${PROJECT_SOURCE_DIR}/docs")
target_include_directories(manual_tables PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(manual_tables PRIVATE ontic::bridge ontic::godot)
foreach(engine entt flecs)
  if(TARGET ontic::${engine})
    string(TOUPPER ${engine} capitals)
    target_link_libraries(manual_tables PRIVATE ontic::${engine})
    target_compile_definitions(manual_tables PRIVATE TEST_HAS_${capitals})
  endif()
endforeach()
add_test(NAME manual.tables COMMAND manual_tables)

find_program(ONTIC_PYTHON python3 HINTS /usr/bin)
if(NOT ONTIC_PYTHON)
  ontic_skip("the tests of the manual's snippets" "Python 3 (python3)")
  return()
endif()

set(script ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py)
add_test(NAME manual.covered COMMAND ${ONTIC_PYTHON} ${script} check)

# Usage: fill_scaffolds(TARGET NAMES...)
# Makes each NAME from NAME.in and its page, as a source of the target.
function(fill_scaffolds target)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}.filled)
  foreach(name IN LISTS ARGN)
    string(REGEX MATCH "^[^.]+" page ${name})
    file(GLOB scaffolds ${page}.*.in) # since the others' marks end this one's pieces
    if(NOT page STREQUAL "README")
      set(page docs/${page})
    endif()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}.filled/${name})
    add_custom_command(OUTPUT ${output} VERBATIM
      COMMAND ${ONTIC_PYTHON} ${script} fill ${CMAKE_CURRENT_SOURCE_DIR}/${name}.in ${output}
      DEPENDS ${script} ${scaffolds} ${PROJECT_SOURCE_DIR}/${page}.md)
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()

# Usage: add_program(NAME SCAFFOLD LIBRARIES...)
# Makes manual_NAME, if all the libraries are there.
function(add_program name scaffold)
  foreach(library IN LISTS ARGN)
    if(NOT TARGET ${library})
      return()
    endif()
  endforeach()
  add_executable(manual_${name})
  fill_scaffolds(manual_${name} ${scaffold})
  target_link_libraries(manual_${name} PRIVATE ${ARGN})
  ontic_own_target(manual_${name})
endfunction()

# Fragments, which are only compiled. They leave values unused, and reuse names.
add_library(manual_fragments OBJECT)
fill_scaffolds(manual_fragments adapters.cpp assets.cpp changes.cpp compatibility.cpp events.cpp
  hierarchy.cpp kinds.cpp mods.cpp objects.cpp operations.cpp profiling.cpp queries.cpp rollback.cpp rust.cpp
  saves.cpp shares.cpp systems.cpp tables.cpp types.cpp world.cpp)
target_link_libraries(manual_fragments PRIVATE ontic::ontic)
ontic_own_target(manual_fragments)
ontic_check_syntax_only(manual_fragments)
ontic_precompile(manual_fragments assumed.hpp)
target_compile_options(manual_fragments PRIVATE
  "$<$<CXX_COMPILER_ID:GNU,Clang>:-g0;-Wno-unused;-Wno-unused-parameter;-Wno-shadow>")
foreach(scaffold assets.entt.cpp bullet.bullet.cpp flecs.flecs.cpp systems.tbb.cpp)
  string(REGEX MATCH "\\.([a-z]+)\\." _ ${scaffold}) # the part that it needs
  if(TARGET ontic::${CMAKE_MATCH_1})
    target_link_libraries(manual_fragments PRIVATE ontic::${CMAKE_MATCH_1})
    fill_scaffolds(manual_fragments ${scaffold})
  endif()
endforeach()

# It is only linked, since the example `character` runs the same kind with its files.
add_program(assets assets.program.cpp ontic::assets)

add_program(adopting_entt adopting.cpp ontic::entt ontic::io GTest::gtest_main)
add_program(adopting_flecs adopting.cpp ontic::flecs ontic::io GTest::gtest_main)
add_program(formats formats.cpp ontic::io GTest::gtest_main)
add_program(prefabs prefabs.cpp ontic::io GTest::gtest_main)
if(TARGET manual_adopting_flecs)
  target_compile_definitions(manual_adopting_flecs PRIVATE TEST_ON_FLECS)
endif()
foreach(name adopting_entt adopting_flecs formats prefabs)
  if(TARGET manual_${name})
    add_test(NAME manual.${name} COMMAND manual_${name})
  endif()
endforeach()

add_program(getting_started getting-started.cpp ontic::ontic)
fill_scaffolds(manual_getting_started getting-started.txt getting-started.cmake README.cmake)
set(filled ${CMAKE_CURRENT_BINARY_DIR}/manual_getting_started.filled)
add_test(NAME manual.getting_started COMMAND ${CMAKE_COMMAND}
  -DPROGRAM=$<TARGET_FILE:manual_getting_started> -DEXPECTED=${filled}/getting-started.txt
  -P ${PROJECT_SOURCE_DIR}/tests/examples/expect_output.cmake)
foreach(page getting-started README)
  add_test(NAME manual.project.${page} COMMAND ${CMAKE_COMMAND}
    -DLISTS=${filled}/${page}.cmake -DMAIN=${filled}/getting-started.cpp -DSOURCE=${PROJECT_SOURCE_DIR}
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${page} -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/configure.cmake)
endforeach()
