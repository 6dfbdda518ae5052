function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Writes the first C++ block of a page to the consumer, as the page has it.
function(copy_example page name)
  file(READ ${SOURCE}/${page} text)
  if(NOT text MATCHES "```cpp\n([^`]*)```")
    message(FATAL_ERROR "${page} has no C++ example")
  endif()
  file(WRITE ${SCRATCH}/consumer/${name} "${CMAKE_MATCH_1}")
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer DESTINATION ${SCRATCH})
copy_example(README.md readme.cpp)
copy_example(docs/entt.md with_entt.cpp)
copy_example(docs/godot.md with_godot.cpp)
copy_example(docs/inspector.md with_inspect.cpp)
copy_example(docs/profiling.md with_diagnostics.cpp)
copy_example(docs/rust.md with_bevy.cpp)
copy_example(docs/saves.md with_io.cpp)

if(ROUTE STREQUAL "find_package")
  run(${CMAKE_COMMAND} --install ${BUILD} --config "${CONFIG}" --prefix ${SCRATCH}/first)
  file(RENAME ${SCRATCH}/first ${SCRATCH}/moved) # an installed package can be moved
  set(options -DCMAKE_PREFIX_PATH=${SCRATCH}/moved -DEXPECT_BEVY=${BEVY} -DEXPECT_GODOT=ON -DEXPECT_IO=${IO}
              -DEXPECT_DIAGNOSTICS=${IO} -DEXPECT_INSPECT=${INSPECT})
  if(INSPECT AND NOT SHARED) # a part whose library is missing is not found
    execute_process(OUTPUT_QUIET ERROR_VARIABLE errors COMMAND
      ${CMAKE_COMMAND} -S ${SCRATCH}/consumer -B ${SCRATCH}/lacking -G ${GENERATOR} ${options}
      -DCMAKE_CXX_COMPILER=${COMPILER} -DPARTS=inspect
      -DCMAKE_DISABLE_FIND_PACKAGE_httplib=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON)
    if(NOT errors MATCHES "ontic::inspect needs cpp-httplib")
      message(FATAL_ERROR "Without cpp-httplib, find_package said: ${errors}")
    endif()
    list(APPEND options -DPARTS=inspect)
  endif()
else()
  # A repository of the files as they are now, committed or not.
  file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/include ${SOURCE}/src
       DESTINATION ${SCRATCH}/origin)
  set(git ${GIT} -C ${SCRATCH}/origin -c user.name=test -c user.email=test@example.com
          -c commit.gpgsign=false)
  run(${git} init --quiet)
  run(${git} checkout --quiet -b main)
  run(${git} add .)
  run(${git} commit --quiet --message "A copy")
  set(options -DONTIC_URL=file://${SCRATCH}/origin)
  string(APPEND FLAGS " -fno-exceptions -fno-rtti") # this route builds the library too
endif()
if(ENTT)
  list(APPEND options -DEnTT_DIR=${ENTT} -DEXPECT_ENTT=ON)
endif()

run(${CMAKE_COMMAND} -S ${SCRATCH}/consumer -B ${SCRATCH}/build -G ${GENERATOR} ${options}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS} -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER})
run(${CMAKE_COMMAND} --build ${SCRATCH}/build --parallel 2)
run(${CMAKE_CTEST_COMMAND} --test-dir ${SCRATCH}/build --output-on-failure --no-tests=error)
