# Usage: add_asset_tests(NAME LABEL SOURCES...)
function(add_asset_tests name label)
  add_test_program(${name} ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
endfunction()

# This one links none of the decoders' libraries.
add_asset_tests(asset_tests asset_tests loading_test.cpp tracker_test.cpp)
if(TARGET ontic::entt)
  target_sources(asset_tests PRIVATE entt_test.cpp)
  target_link_libraries(asset_tests PRIVATE ontic::entt)
endif()

foreach(example character loaders)
  if(TARGET ${example} AND TARGET ontic::entt)
    add_test(NAME example.${example} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${example}>
             -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/${example}.txt
             -P ${CMAKE_CURRENT_SOURCE_DIR}/../examples/expect_output.cmake)
  endif()
endforeach()

if(NOT TARGET ontic::assets)
  return()
endif()

add_asset_tests(asset_format_tests asset_tests
  gltf_contents_test.cpp gltf_test.cpp media_test.cpp sound_test.cpp)
target_link_libraries(asset_format_tests PRIVATE ontic::assets JPEG::JPEG PNG::PNG SndFile::sndfile)
target_compile_definitions(asset_format_tests PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_sources(asset_format_tests PRIVATE no_threads_test.cpp)
endif()

find_program(ONTIC_GLTFPACK gltfpack)
if(ONTIC_GLTFPACK)
  target_compile_definitions(asset_format_tests PRIVATE TEST_GLTFPACK="${ONTIC_GLTFPACK}")
else()
  ontic_skip("the test of gltfpack's output" "gltfpack")
endif()

if(TARGET ontic::io)
  target_sources(asset_format_tests PRIVATE save_test.cpp)
  target_link_libraries(asset_format_tests PRIVATE ontic::io)
endif()

add_asset_tests(asset_thread_tests ontic_thread_tests file_loader_test.cpp)
target_link_libraries(asset_thread_tests PRIVATE ontic::assets)
add_dependencies(ontic_thread_tests asset_thread_tests)
