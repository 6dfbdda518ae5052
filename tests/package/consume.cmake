# What the routes share. Each starts with a fresh copy of consumer/ in SCRATCH.

cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE ${SCRATCH})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer DESTINATION ${SCRATCH})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Writes the first C++ block of a page to the consumer, as the page has it, if its part is wanted.
function(copy_example page part)
  if(NOT part IN_LIST wanted OR NOT part IN_LIST PARTS)
    return()
  endif()
  file(READ ${SOURCE}/${page} text)
  if(NOT text MATCHES "```cpp\n([^`]*)```")
    message(FATAL_ERROR "${page} has no C++ example")
  endif()
  file(WRITE ${SCRATCH}/consumer/with_${part}.cpp "${CMAKE_MATCH_1}")
endfunction()

# Usage: copy_examples(PARTS...)
function(copy_examples)
  set(wanted ${ARGN})
  copy_example(README.md ontic)
  copy_example(docs/entt.md entt)
  copy_example(docs/godot.md godot)
  copy_example(docs/inspector.md inspect)
  copy_example(docs/profiling.md diagnostics)
  copy_example(docs/rust.md bevy)
  copy_example(docs/saves.md io)
endfunction()

# Installs the build, and moves it to SCRATCH/moved.
function(install_and_move)
  if(CONFIG)
    set(config --config ${CONFIG})
  endif()
  run(${CMAKE_COMMAND} --install ${BUILD} ${config} --prefix ${SCRATCH}/first OUTPUT_QUIET)
  file(RENAME ${SCRATCH}/first ${SCRATCH}/moved)
endfunction()

set(configure ${CMAKE_COMMAND} -S ${SCRATCH}/consumer -B ${SCRATCH}/build -G ${GENERATOR}
              -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER})
if(ENTT)
  list(APPEND configure -DEnTT_DIR=${ENTT})
endif()
if(TINYGLTF)
  list(APPEND configure -DTinyGLTF_DIR=${TINYGLTF})
endif()

function(build_and_test)
  run(${CMAKE_COMMAND} --build ${SCRATCH}/build --parallel 2)
  run(${CMAKE_CTEST_COMMAND} --test-dir ${SCRATCH}/build --output-on-failure --no-tests=error)
endfunction()
