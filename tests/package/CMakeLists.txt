# Builds consumer/, a project outside this one, in the two ways that a user would.

set(routes find_package)
find_package(Git QUIET)
if(Git_FOUND)
  list(APPEND routes fetch_content)
else()
  ontic_skip("the FetchContent test" "git")
endif()
if(NOT ONTIC_INSTALL)
  list(REMOVE_ITEM routes find_package)
endif()

foreach(route IN LISTS routes)
  add_test(NAME package.${route} COMMAND ${CMAKE_COMMAND}
    -DROUTE=${route} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${route} -DGIT=${GIT_EXECUTABLE} -DENTT=${EnTT_DIR}
    -DBEVY=$<TARGET_EXISTS:ontic::bevy> -DIO=$<TARGET_EXISTS:ontic::io>
    -DINSPECT=$<TARGET_EXISTS:ontic::inspect> -DSHARED=${BUILD_SHARED_LIBS}
    -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS}
    -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
endforeach()
