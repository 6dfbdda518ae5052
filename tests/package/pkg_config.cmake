# Builds against an installed package that has been moved, with only the compiler and pkg-config.

include(${CMAKE_CURRENT_LIST_DIR}/consume.cmake)

install_and_move()
set(libdir ${SCRATCH}/moved/${LIBDIR})
set(ENV{PKG_CONFIG_PATH} "${libdir}/pkgconfig:$ENV{PKG_CONFIG_PATH}")
if(ENTT) # ENTT is PREFIX/lib/EnTT/cmake
  set(ENV{PKG_CONFIG_PATH} "$ENV{PKG_CONFIG_PATH}:${ENTT}/../../pkgconfig")
endif()
set(ENV{LD_LIBRARY_PATH} "${libdir}:$ENV{LD_LIBRARY_PATH}")
separate_arguments(flags UNIX_COMMAND "${FLAGS}")
set(compile ${COMPILER} -std=c++20 ${flags})

function(pkg_config result)
  execute_process(COMMAND ${PKG_CONFIG} ${ARGN} OUTPUT_VARIABLE words COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(words UNIX_COMMAND "${words}")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# A whole program, which prints the version that the header has.
pkg_config(cflags --cflags ontic)
pkg_config(libs --libs ontic)
pkg_config(version --modversion ontic)
run(${LAUNCHER} ${compile} ${cflags} -c ${SCRATCH}/consumer/core.cpp -o ${SCRATCH}/core.o)
run(${compile} ${SCRATCH}/core.o ${libs} -o ${SCRATCH}/core)
execute_process(COMMAND ${SCRATCH}/core OUTPUT_VARIABLE said COMMAND_ERROR_IS_FATAL ANY)
if(NOT said MATCHES "^Ontic ${version} ran\n")
  message(FATAL_ERROR "ontic.pc has version ${version}, and the program said: ${said}")
endif()

foreach(module ontic ontic-deterministic)
  pkg_config(cflags --cflags ${module})
  if(NOT "-ffp-contract=off" IN_LIST cflags)
    message(FATAL_ERROR "${module} gives '${cflags}'")
  endif()
endforeach()

# Each part's flags must find all that its header includes, and all that its library refers to.
file(WRITE ${SCRATCH}/empty.cpp "int main() {}\n")
run(${compile} -c ${SCRATCH}/empty.cpp -o ${SCRATCH}/empty.o)
list(REMOVE_ITEM PARTS ontic)
foreach(part IN LISTS PARTS)
  message(STATUS "ontic-${part}")
  run(${PKG_CONFIG} --exact-version=${version} ontic-${part})

  set(include ${SCRATCH}/moved/include/ontic)
  file(GLOB header ${include}/${part}.hpp ${include}/adapters/${part}.hpp
                   ${include}/integrations/${part}.hpp)
  if(header)
    pkg_config(cflags --cflags ontic-${part})
    run(${compile} ${cflags} -M -include ${header} ${SCRATCH}/empty.cpp OUTPUT_QUIET)
  endif()

  pkg_config(libs --libs ontic-${part})
  file(GLOB library ${libdir}/libontic_${part}*)
  if(library)
    list(TRANSFORM libs REPLACE "^-lontic_${part}.*" "-Wl,--whole-archive,\\0,--no-whole-archive")
    if(NOT libs MATCHES "--whole-archive")
      message(FATAL_ERROR "ontic-${part} doesn't link its own library: ${libs}")
    endif()
    run(${compile} ${SCRATCH}/empty.o -Wl,--no-as-needed,--strip-all ${libs} -o ${SCRATCH}/linked)
    run(${SCRATCH}/linked)
  endif()
endforeach()
