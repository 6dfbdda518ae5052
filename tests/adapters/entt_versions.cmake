# What CMake and the header say of a release of EnTT that the adapter doesn't take. Both stop at
# the version's number, so that is all that the package here has.

function(install_entt major minor)
  set(prefix ${SCRATCH}/${major}.${minor})
  file(WRITE ${prefix}/include/entt/config/version.h
       "#define ENTT_VERSION_MAJOR ${major}\n#define ENTT_VERSION_MINOR ${minor}\n")
  file(WRITE ${prefix}/EnTTConfig.cmake "add_library(EnTT::EnTT INTERFACE IMPORTED)\n")
  write_basic_package_version_file(${prefix}/EnTTConfigVersion.cmake VERSION ${major}.${minor}.0
                                   COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  set(prefix ${prefix} PARENT_SCOPE)
endfunction()

function(expect_of_cmake words)
  execute_process(OUTPUT_QUIET ERROR_VARIABLE said COMMAND ${CMAKE_COMMAND} -S ${SCRATCH} -B ${prefix}/build
    -G ${GENERATOR} -DCMAKE_MAKE_PROGRAM=${MAKE} -DEnTT_ROOT=${prefix} -DCMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH=OFF
    -DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF)
  if(NOT said MATCHES "${words}")
    message(FATAL_ERROR "Given ${prefix}, CMake said: ${said}")
  endif()
endfunction()

function(expect_refused major minor)
  install_entt(${major} ${minor})
  expect_of_cmake("^ontic::entt needs EnTT 3.13 to 4.0, and found ${major}.${minor}.0[^\n]*\n$")
  foreach(header adapters/entt.hpp assets/entt.hpp)
    execute_process(ERROR_VARIABLE said COMMAND ${COMPILER} -std=c++20 -fsyntax-only -I${SOURCE}/include
                    -I${prefix}/include -xc++ ${SOURCE}/include/ontic/${header})
    if(NOT said MATCHES "needs EnTT 3.13 to 4.0" OR said MATCHES " error: .* error: ")
      message(FATAL_ERROR "Given ${prefix}, ${header} said: ${said}")
    endif()
  endforeach()
endfunction()

include(CMakePackageConfigHelpers)
file(REMOVE_RECURSE ${SCRATCH})
file(WRITE ${SCRATCH}/CMakeLists.txt "
cmake_minimum_required(VERSION 3.21)
project(game NONE)
set(_ontic_installed TRUE)
include(\"${SOURCE}/cmake/adapters.cmake\")
if(TARGET ontic::entt)
  message(NOTICE taken)
endif()")

expect_refused(3 12)
expect_refused(4 1)
foreach(version "3;13" "4;0")
  install_entt(${version})
  expect_of_cmake("^taken\n$")
endforeach()
