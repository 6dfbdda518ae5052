# Builds the library inside another project, all of it without exceptions and RTTI.

include(${CMAKE_CURRENT_LIST_DIR}/consume.cmake)

copy_examples(ontic entt)

# A repository of the files as they are now, committed or not.
file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/include ${SOURCE}/src
     DESTINATION ${SCRATCH}/origin)
set(git ${GIT} -C ${SCRATCH}/origin -c user.name=test -c user.email=test@example.com
        -c commit.gpgsign=false)
run(${git} init --quiet)
run(${git} checkout --quiet -b main)
run(${git} add .)
run(${git} commit --quiet --message "A copy")

run(${configure} -DONTIC_URL=file://${SCRATCH}/origin -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    "-DCMAKE_CXX_FLAGS=${FLAGS} -fno-exceptions -fno-rtti")
build_and_test()

# No target of Ontic's turns either of them back on.
if(GENERATOR MATCHES "Ninja|Makefiles")
  file(STRINGS ${SCRATCH}/build/compile_commands.json commands REGEX "\"command\": .*CMakeFiles/ontic[a-z_]*\\.dir/")
  if(NOT commands)
    message(FATAL_ERROR "The library's sources were not part of the build")
  endif()
  foreach(command IN LISTS commands)
    if(NOT command MATCHES " -fno-exceptions -fno-rtti " OR command MATCHES " -f(exceptions|rtti) ")
      message(FATAL_ERROR "This allows exceptions or RTTI: ${command}")
    endif()
  endforeach()
endif()
