# ontic::bridge is the C++ side of the Rust adapters, and needs no Rust. ontic::bevy and
# ontic::legion add that engine's crate, for a program that has no Rust library of its own.

ontic_add_part(bridge
  src/adapters/bridge/box.cpp
  src/adapters/bridge/connection.cpp
  src/adapters/bridge/mirrors.cpp
  src/adapters/bridge/rust_layout.cpp
  src/adapters/bridge/source.cpp
  src/adapters/bridge/staging.cpp)
target_include_directories(ontic_bridge PRIVATE src)
target_link_libraries(ontic_bridge PRIVATE Threads::Threads)

set(ONTIC_RUST_ENGINES "bevy;legion" CACHE STRING "The Rust engines to build, where cargo is found")
set(ONTIC_CARGO_TARGET_DIR ${PROJECT_BINARY_DIR}/cargo CACHE PATH "Where cargo builds them")
if(NOT ONTIC_RUST_ENGINES)
  return()
endif()

find_program(ONTIC_CARGO cargo)
set(cargo_version 0)
if(ONTIC_CARGO AND NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND ${ONTIC_CARGO} --version OUTPUT_VARIABLE cargo_version ERROR_QUIET)
  string(REGEX MATCH "[0-9]+\\.[0-9]+" cargo_version "${cargo_version}")
endif()
if(NOT cargo_version VERSION_GREATER_EQUAL 1.95)
  if(PROJECT_IS_TOP_LEVEL)
    ontic_skip("the Bevy and Legion adapters" "cargo 1.95, and a build for this machine")
  endif()
  return()
endif()

function(_ontic_crate_file result crate)
  string(REPLACE "-" "_" name ${crate})
  set(${result} ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX} PARENT_SCOPE)
endfunction()

# What Rust's standard library needs.
set(ontic_rust_runtime Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  list(APPEND ontic_rust_runtime bcrypt ntdll userenv ws2_32)
endif()

# Links a target with a crate of the workspace, and with what that needs.
function(ontic_link_crate target scope crate)
  _ontic_crate_file(file ${crate})
  target_link_libraries(${target} ${scope} ontic::bridge
    $<BUILD_INTERFACE:${ONTIC_CARGO_TARGET_DIR}/release/${file}>
    $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${file}>
    ${ontic_rust_runtime})
  add_dependencies(${target} ontic_crates)
endfunction()

list(TRANSFORM ONTIC_RUST_ENGINES PREPEND ontic- OUTPUT_VARIABLE crates)
if("bevy" IN_LIST ONTIC_RUST_ENGINES AND "legion" IN_LIST ONTIC_RUST_ENGINES)
  if(ONTIC_BUILD_TESTS)
    list(APPEND crates ontic-test-host)
  endif()
  if(ONTIC_BUILD_BENCHMARKS)
    list(APPEND crates ontic-bench-peers)
  endif()
endif()
set(archives "")
foreach(crate IN LISTS crates)
  _ontic_crate_file(file ${crate})
  list(APPEND archives ${ONTIC_CARGO_TARGET_DIR}/release/${file})
endforeach()
list(TRANSFORM crates PREPEND --package=)

# One command for all, so that they share their dependencies' features. Always optimised, since the
# engines are too slow to use otherwise.
if(ONTIC_INSTALL)
  set(by_default ALL)
endif()
add_custom_target(ontic_crates ${by_default}
  COMMAND ${ONTIC_CARGO} build --quiet --release --locked ${crates} --target-dir ${ONTIC_CARGO_TARGET_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bridges BYPRODUCTS ${archives}
  COMMENT "Building the Rust bridges" VERBATIM)

foreach(engine IN LISTS ONTIC_RUST_ENGINES)
  if(NOT engine MATCHES "^(bevy|legion)$")
    message(FATAL_ERROR "ONTIC_RUST_ENGINES has '${engine}'; it takes bevy and legion.")
  endif()
  add_library(ontic_${engine} INTERFACE)
  add_library(ontic::${engine} ALIAS ontic_${engine})
  set_target_properties(ontic_${engine} PROPERTIES EXPORT_NAME ${engine})
  ontic_link_crate(ontic_${engine} INTERFACE ontic-${engine})
  list(APPEND ontic_installed_targets ontic_${engine})
  if(ONTIC_INSTALL)
    _ontic_crate_file(file ontic-${engine})
    install(FILES ${ONTIC_CARGO_TARGET_DIR}/release/${file} TYPE LIB)
  endif()
endforeach()
