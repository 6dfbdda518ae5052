# For ./dev platforms, which finds in run.sh how to start a program of this build.

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/run.sh
  CONTENT "program=$1\nshift\nexec ${emulator} \"${PROJECT_BINARY_DIR}/$program${CMAKE_EXECUTABLE_SUFFIX}\" \"$@\"\n")

if(TARGET ontic::io)
  add_executable(travel EXCLUDE_FROM_ALL travel.cpp)
  target_include_directories(travel PRIVATE .. ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(travel PRIVATE ontic::io)
  ontic_own_target(travel)
endif()

if(WIN32 AND TARGET ontic::io)
  target_sources(ontic_tests PRIVATE open_files_test.cpp)
  target_link_libraries(ontic_tests PRIVATE ontic::io)
endif()

# It has its own copy of the pool, which like the rest is compiled without exceptions.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT ONTIC_ONLY_CORE_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(no_threads no_threads.cpp ${PROJECT_SOURCE_DIR}/src/schedule/thread_pool.cpp)
  target_link_libraries(no_threads PRIVATE ontic::ontic Threads::Threads)
  target_compile_options(no_threads PRIVATE -fno-exceptions)
  ontic_own_target(no_threads)
  add_test(NAME platforms.no_threads COMMAND no_threads)
endif()

# Clang can lay types out for MSVC's ABI without its headers.
find_program(ONTIC_CLANG clang++-19)
if(ONTIC_CLANG AND NOT ONTIC_ONLY_CORE_TESTS)
  add_test(NAME platforms.msvc_layout COMMAND ${ONTIC_CLANG} --target=x86_64-pc-windows-msvc -std=c++20
    -ffreestanding -fsyntax-only -Werror -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/layout.cpp)
endif()
add_library(layout OBJECT layout.cpp)
target_link_libraries(layout PRIVATE ontic::ontic)
ontic_own_target(layout)

# Only an optimiser fuses arithmetic, so a debug build would show nothing.
if(ONTIC_ONLY_CORE_TESTS)
  target_compile_options(arena PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O2>)
endif()

# With binutils 2.40, the names in one object file for Windows can't pass 10 MB. Inlining saves most.
if(MINGW)
  set_source_files_properties(../backend/adapter_test.cpp ../table/tables_test.cpp
    TARGET_DIRECTORY ontic_tests PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)
  # One test spawns a megabyte, which needs as much stack as Linux gives.
  target_link_options(ontic_tests PRIVATE LINKER:--stack,8388608)
endif()

# -march=haswell changes no result, unless the target asks for that.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang"
   AND NOT ONTIC_ONLY_CORE_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(count 0 100)
    add_executable(fusing_${count} fusing.cpp)
    target_link_libraries(fusing_${count} PRIVATE ontic::ontic)
    target_compile_options(fusing_${count} PRIVATE -O2 -march=haswell)
    ontic_own_target(fusing_${count})
    add_test(NAME platforms.fusing_${count} COMMAND fusing_${count})
    set_tests_properties(platforms.fusing_${count} PROPERTIES
      PASS_REGULAR_EXPRESSION "^${count} fused" SKIP_REGULAR_EXPRESSION skipped)
  endforeach()
  set_target_properties(fusing_100 PROPERTIES ONTIC_ALLOW_FUSED_MATH ON)
endif()
