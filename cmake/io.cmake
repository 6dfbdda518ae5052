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

set(ontic_io_sources
  alignment alternatives binary_frame binary_reader binary_writer catalog census column_loader
  decode_composites decode_enum decode_leaves decoder document draft encoder entity_editor
  entity_ids enum_names flat_plan following grammar ids job json_reader json_slips json_text
  json_writer layout live load load_layout loader matching node notes outline overwrite packing
  patch_items patcher place_ids placement prefabs relink reload roles rows save save_layout
  save_settings saver settings shape spawn_prefab versions watch wording)
list(TRANSFORM ontic_io_sources REPLACE ".+" "src/io/\\0.cpp")
ontic_add_part(io ${ontic_io_sources})
target_include_directories(ontic_io SYSTEM PRIVATE ${ONTIC_JSON_INCLUDE} ${ONTIC_XXHASH_INCLUDE})
target_link_libraries(ontic_io PRIVATE ontic::platform Threads::Threads)
ontic_compile_in_batches(ontic_io 15)

find_path(ONTIC_CLI11_INCLUDE CLI/CLI.hpp)
if(ONTIC_BUILD_TOOL AND ONTIC_CLI11_INCLUDE)
  add_subdirectory(tools)
elseif(ONTIC_BUILD_TOOL)
  ontic_skip("the ontic command" "CLI11 (libcli11-dev)")
endif()
