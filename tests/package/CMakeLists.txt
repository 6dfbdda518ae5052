# Builds programs outside this project, in each way that a user would.

# The routes build this source themselves. The target gives clang-tidy its compile command.
add_library(package_consumer OBJECT EXCLUDE_FROM_ALL consumer/core.cpp)
target_link_libraries(package_consumer PRIVATE ontic::ontic)
ontic_own_target(package_consumer)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(routes "")
find_package(Git QUIET)
if(Git_FOUND)
  list(APPEND routes fetch_content)
else()
  ontic_skip("the FetchContent test" "git")
endif()
if(ONTIC_INSTALL)
  list(APPEND routes find_package)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    list(APPEND routes pkg_config)
  else()
    ontic_skip("the pkg-config test" "pkg-config (pkgconf), and a linker for ELF")
  endif()
endif()

list(TRANSFORM ontic_installed_targets REPLACE "^ontic_" "" OUTPUT_VARIABLE parts)
foreach(part eigen entt glm tbb)
  if(TARGET ontic::${part})
    list(APPEND parts ${part})
  endif()
endforeach()
list(JOIN parts "$<SEMICOLON>" parts)

foreach(route IN LISTS routes)
  add_test(NAME package.${route} COMMAND ${CMAKE_COMMAND}
    -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${route} -DPARTS=${parts} -DSHARED=${BUILD_SHARED_LIBS}
    -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -DDATADIR=${CMAKE_INSTALL_DATADIR} -DENTT=${EnTT_DIR}
    -DTINYGLTF=${TinyGLTF_DIR} -DGIT=${GIT_EXECUTABLE} -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
    -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS}
    -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -P ${CMAKE_CURRENT_SOURCE_DIR}/${route}.cmake)
  # An install writes its manifest to the build directory.
  if(NOT route STREQUAL "fetch_content")
    set_tests_properties(package.${route} PROPERTIES RESOURCE_LOCK install)
  endif()
endforeach()
