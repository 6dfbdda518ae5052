# Settings for a target of Ontic's own. None of them reaches a consumer.
function(ontic_own_target target)
  # Most have file-local names that would clash in a parent project's unity build.
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF UNITY_BUILD OFF)
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                           $<$<BOOL:${ONTIC_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  # GCC otherwise spends a sixth of its time on collecting its own garbage.
  if(PROJECT_IS_TOP_LEVEL AND ONTIC_BUILD_TESTS AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=1500000)
  endif()
  # Templates make more sections than a plain object file for Windows can hold.
  if(MSVC)
    target_compile_options(${target} PRIVATE /bigobj)
  elseif(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
endfunction()

# Compiles `count` of a target's sources at a time, so that they share the headers and the templates that
# they use. Their file-local names must not clash.
function(ontic_compile_in_batches target count)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ONTIC_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE ${count})
endfunction()

# Usage: ontic_precompile(TARGET HEADERS...) or ontic_precompile(TARGET REUSE_FROM OTHER)
# Precompiles headers for a target, in a way that ccache can store.
function(ontic_precompile target)
  if(NOT ARGV1 STREQUAL "REUSE_FROM")
    target_precompile_headers(${target} PRIVATE ${ARGN})
  elseif(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} ${ARGN})
  endif()
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

# Says that an optional part is left out, and how to get it.
function(ontic_skip part remedy)
  if(ONTIC_REQUIRE_ALL)
    message(FATAL_ERROR "Ontic can't build ${part}. It needs ${remedy}.")
  endif()
  message(NOTICE "Ontic: skipping ${part}. It needs ${remedy}.")
endfunction()

# Adds the compiled part ontic::<part>. Inside another project it is built only if it is used.
macro(ontic_add_part part)
  add_library(ontic_${part} ${ARGN})
  add_library(ontic::${part} ALIAS ontic_${part})
  set_target_properties(ontic_${part} PROPERTIES
    EXPORT_NAME ${part} POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON
    EXCLUDE_FROM_ALL $<NOT:$<OR:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,$<BOOL:${ONTIC_INSTALL}>>>)
  target_link_libraries(ontic_${part} PUBLIC ontic::ontic)
  ontic_own_target(ontic_${part})
  list(APPEND ontic_installed_targets ontic_${part})
endmacro()
