# Handles and loading need only the standard library. The file loader is a part of its own.

target_sources(ontic PRIVATE
  src/assets/group.cpp
  src/assets/ledger.cpp
  src/assets/path.cpp
  src/assets/signal.cpp
  src/assets/slot.cpp
  src/assets/stored.cpp
  src/assets/ticket.cpp
  src/assets/walk.cpp)

include(cmake/assets_config.cmake)
if(ONTIC_INSTALL)
  install(FILES cmake/assets_config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ontic)
endif()
find_path(ONTIC_JSON_INCLUDE nlohmann/json.hpp) # only to build
if(NOT ontic_assets_dependencies_FOUND OR NOT ONTIC_JSON_INCLUDE)
  if(PROJECT_IS_TOP_LEVEL)
    ontic_skip("ontic::assets" "tinygltf, nlohmann-json, libsndfile, libpng and libjpeg \
(libtinygltf-dev, nlohmann-json3-dev, libsndfile1-dev, libpng-dev, libjpeg-dev)")
  endif()
  return()
endif()

set(ontic_assets_sources
  gltf gltf_animations gltf_json gltf_materials gltf_meshes gltf_nodes gltf_parse gltf_reader
  gltf_schema gltf_uri
  audio cache file_loader files flac image jpeg mpeg ogg png sound_size)
list(TRANSFORM ontic_assets_sources REPLACE ".+" "src/assets/\\0.cpp")
ontic_add_part(assets ${ontic_assets_sources})
target_include_directories(ontic_assets SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE})
target_link_libraries(ontic_assets PRIVATE
  ontic::platform JPEG::JPEG PNG::PNG SndFile::sndfile ${ontic_tinygltf} Threads::Threads)
ontic_compile_in_batches(ontic_assets 10)

if(ONTIC_BUILD_BENCHMARKS)
  add_executable(asset_cost bench/asset_cost.cpp)
  set_target_properties(asset_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_include_directories(asset_cost PRIVATE examples)
  target_link_libraries(asset_cost PRIVATE ontic::assets)
  ontic_own_target(asset_cost)
endif()
