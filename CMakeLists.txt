cmake_minimum_required(VERSION 3.21)

file(STRINGS include/ontic/version.hpp ontic_version REGEX "^#define ONTIC_VERSION_[A-Z]+ [0-9]+$")
string(REGEX MATCHALL "[0-9]+" ontic_version "${ontic_version}")
list(JOIN ontic_version . ontic_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/ontic/version.hpp)

project(ontic VERSION ${ontic_version} LANGUAGES CXX
        DESCRIPTION "Declare an entity once, as a plain struct, and run it in any ECS")

option(ONTIC_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ONTIC_BUILD_TOOL "Build the ontic command (CLI11)" ${PROJECT_IS_TOP_LEVEL})
option(ONTIC_BUILD_TESTS "Build the tests (GoogleTest, RapidCheck)" OFF)
option(ONTIC_BUILD_BENCHMARKS "Build the benchmarks (Google Benchmark, EnTT)" OFF)
option(ONTIC_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(ONTIC_UNITY_BUILD "Compile several sources at a time, which is faster" ON)
option(ONTIC_WARNINGS_AS_ERRORS "Build Ontic's own code with -Werror" OFF)
option(ONTIC_REQUIRE_ALL "Fail where an optional part would be skipped" OFF)

include(GNUInstallDirs)
include(cmake/helpers.cmake)

add_library(ontic)
foreach(layer core type kind backend ops query events schedule table world)
  add_subdirectory(src/${layer})
endforeach()
add_library(ontic::ontic ALIAS ontic)
target_compile_features(ontic PUBLIC cxx_std_20)
target_include_directories(ontic PRIVATE src)
find_package(Threads REQUIRED)
target_link_libraries(ontic PRIVATE Threads::Threads)
target_include_directories(ontic PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Position-independent, so that a game's plug-ins can link it too.
set_target_properties(ontic PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ontic PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
if(BUILD_SHARED_LIBS)
  set_target_properties(ontic PROPERTIES CXX_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON)
endif()
ontic_own_target(ontic)

add_library(ontic_testing INTERFACE)
add_library(ontic::testing ALIAS ontic_testing)
set_target_properties(ontic_testing PROPERTIES EXPORT_NAME testing)
target_link_libraries(ontic_testing INTERFACE ontic::ontic)

include(cmake/deterministic.cmake)
include(cmake/adapters.cmake)
if(PROJECT_IS_TOP_LEVEL AND NOT TARGET ontic::entt)
  ontic_skip("the EnTT adapter" "EnTT 3.13 to 4.0: install conda-forge's entt package, or set EnTT_ROOT")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT TARGET ontic::tbb)
  ontic_skip("ontic::tbb" "oneTBB (libtbb-dev)")
endif()

set(ontic_installed_targets ontic ontic_deterministic ontic_testing)
include(cmake/integrations.cmake)
include(cmake/bridges.cmake)

include(cmake/platform.cmake)

ontic_add_part(objects src/adapters/objects/data.cpp src/adapters/objects/scene.cpp)
if(NOT ontic_lacks_fast_float)
  ontic_add_part(godot
    src/adapters/godot/codec.cpp
    src/adapters/godot/components.cpp
    src/adapters/godot/containers.cpp
    src/adapters/godot/document.cpp
    src/adapters/godot/lookup.cpp
    src/adapters/godot/merge.cpp
    src/adapters/godot/node_writer.cpp
    src/adapters/godot/nodes.cpp
    src/adapters/godot/order.cpp
    src/adapters/godot/node_plan.cpp
    src/adapters/godot/parser.cpp
    src/adapters/godot/paths.cpp
    src/adapters/godot/project.cpp
    src/adapters/godot/reader.cpp
    src/adapters/godot/relink.cpp
    src/adapters/godot/resources.cpp
    src/adapters/godot/scene.cpp
    src/adapters/godot/scene_file.cpp
    src/adapters/godot/state.cpp
    src/adapters/godot/transforms.cpp
    src/adapters/godot/variant.cpp
    src/adapters/godot/writer.cpp)
  target_link_libraries(ontic_godot PUBLIC ontic::objects PRIVATE ontic::platform)
  ontic_compile_in_batches(ontic_godot 12)
endif()

foreach(target ontic ontic_bridge)
  ontic_compile_in_batches(${target} 12)
endforeach()

include(cmake/io.cmake)
include(cmake/assets.cmake)
include(cmake/inspect.cmake)

if(ONTIC_INSTALL)
  include(cmake/install.cmake)
endif()
if(ONTIC_BUILD_EXAMPLES OR ONTIC_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(ONTIC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ONTIC_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
