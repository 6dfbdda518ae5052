if(NOT TARGET ontic::io)
  return()
endif()

add_adapter_tests(io_tests
  attributes_test.cpp backends_test.cpp classes_test.cpp
  clock_test.cpp dynamic_test.cpp edges_test.cpp enums_test.cpp files_test.cpp
  frozen_test.cpp fuzz_test.cpp hand_written_test.cpp json_test.cpp large_json_test.cpp lasting_ids_test.cpp
  members_test.cpp migration_test.cpp order_test.cpp overwrite_test.cpp prefab_test.cpp
  quickload_test.cpp reload_adapters_test.cpp reload_matching_test.cpp reload_test.cpp
  reload_transients_test.cpp reports_test.cpp scopes_test.cpp undeclared_test.cpp values_test.cpp
  variants_test.cpp)
target_sources(io_tests PRIVATE built_types_test.cpp exported_types_test.cpp sharing_test.cpp types_file_test.cpp
               mods_test.cpp unknown_entities_test.cpp unknown_members_test.cpp unknown_renames_test.cpp
               unknown_test.cpp)
target_sources(io_tests PRIVATE ../adapters/runtime_types.cpp ../adapters/runtime_types_test.cpp)
target_link_libraries(io_tests PRIVATE ontic::diagnostics ontic::objects ontic::platform save_fuzz_target)
set_source_files_properties(values_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # see tidy.sh

if(TARGET ontic::entt)
  target_sources(io_tests PRIVATE entt_order_test.cpp entt_test.cpp frozen_entt_test.cpp
                 ../adapters/entt_handles_test.cpp ../adapters/entt_runtime_types_test.cpp)
  target_link_libraries(io_tests PRIVATE ontic::entt)
endif()
if(TARGET ontic::glm AND TARGET ontic::eigen)
  target_sources(io_tests PRIVATE math_test.cpp)
  target_link_libraries(io_tests PRIVATE ontic::glm ontic::eigen)
else()
  ontic_skip("the tests of GLM and Eigen" "both (libglm-dev, libeigen3-dev)")
endif()
if(TARGET ontic_tool AND UNIX)
  target_sources(io_tests PRIVATE tool_test.cpp)
  set_source_files_properties(tool_test.cpp PROPERTIES COMPILE_DEFINITIONS "TEST_TOOL=\"$<TARGET_FILE:ontic_tool>\"")
  add_dependencies(io_tests ontic_tool)
endif()

find_program(ONTIC_PYTHON python3 HINTS /usr/bin)
execute_process(COMMAND ${ONTIC_PYTHON} -c "import jsonschema" RESULT_VARIABLE lacks_validator ERROR_QUIET)
if(lacks_validator)
  ontic_skip("the tests that validate levels" "Python's jsonschema (python3-jsonschema)")
elseif(UNIX AND NOT CMAKE_CROSSCOMPILING)
  target_compile_definitions(io_tests PRIVATE TEST_PYTHON="${ONTIC_PYTHON}")
endif()

add_fuzzer(save fuzz.cpp ontic::io ontic::platform)
# No compiler tells the range of an enum without a fixed type, so a load can't hold a number to it.
target_compile_options(save_fuzz_target PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=enum>)
