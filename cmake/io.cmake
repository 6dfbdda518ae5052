# Saves, and the ontic command. Their libraries are used as headers, so a consumer needs none of them.

find_path(ONTIC_JSON_INCLUDE nlohmann/json.hpp)
find_path(ONTIC_XXHASH_INCLUDE xxhash.h)
if(NOT ONTIC_JSON_INCLUDE OR NOT ONTIC_XXHASH_INCLUDE OR ontic_lacks_fast_float)
  if(PROJECT_IS_TOP_LEVEL)
    ontic_skip("ontic::io"
      "nlohmann-json, xxHash and fast_float (nlohmann-json3-dev, libxxhash-dev, libfast-float-dev)")
  endif()
  return()
endif()

ontic_add_part(io)
add_subdirectory(src/io)
target_include_directories(ontic_io SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE} ${ONTIC_XXHASH_INCLUDE})
target_link_libraries(ontic_io PRIVATE ontic::platform Threads::Threads)
ontic_compile_in_batches(ontic_io 15)

find_path(ONTIC_CLI11_INCLUDE CLI/CLI.hpp)
if(ONTIC_BUILD_TOOL AND ONTIC_CLI11_INCLUDE)
  add_subdirectory(tools)
elseif(ONTIC_BUILD_TOOL)
  ontic_skip("the ontic command" "CLI11 (libcli11-dev)")
endif()
