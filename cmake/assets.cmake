# Handles and loading need only the standard library. The file loader is a part of its own.

target_sources(ontic PRIVATE
  src/assets/group.cpp
  src/assets/ledger.cpp
  src/assets/path.cpp
  src/assets/signal.cpp
  src/assets/slot.cpp
  src/assets/ticket.cpp)

include(cmake/assets_config.cmake)
if(ONTIC_INSTALL)
  install(FILES cmake/assets_config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ontic)
endif()
if(NOT ontic_assets_dependencies_FOUND)
  if(PROJECT_IS_TOP_LEVEL)
    ontic_skip("ontic::assets"
               "tinygltf, libsndfile and libpng (libtinygltf-dev, libsndfile1-dev, libpng-dev)")
  endif()
  return()
endif()

ontic_add_part(assets
  src/assets/audio.cpp
  src/assets/cache.cpp
  src/assets/file_loader.cpp
  src/assets/files.cpp
  src/assets/gltf.cpp
  src/assets/gltf_parse.cpp
  src/assets/gltf_reader.cpp
  src/assets/gltf_screen.cpp
  src/assets/png.cpp)
target_link_libraries(ontic_assets PRIVATE
  ontic::platform PNG::PNG SndFile::sndfile TinyGLTF::TinyGLTF Threads::Threads)

if(ONTIC_BUILD_BENCHMARKS)
  add_executable(asset_cost bench/asset_cost.cpp)
  set_target_properties(asset_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_include_directories(asset_cost PRIVATE examples)
  target_link_libraries(asset_cost PRIVATE ontic::assets)
  ontic_own_target(asset_cost)
endif()
