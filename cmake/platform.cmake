# What differs between platforms, for the parts that read and write files. It has no public header.

ontic_add_part(platform src/platform/files.cpp)
target_include_directories(ontic_platform INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)

# Saves and Godot scenes read their numbers with fast_float. Only its headers are used, and its target is
# not linked, so a consumer of the installed package doesn't need it.
if(TARGET FastFloat::fast_float)
  set(ontic_fast_float $<TARGET_PROPERTY:FastFloat::fast_float,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  find_path(ONTIC_FAST_FLOAT_INCLUDE fast_float/fast_float.h)
  set(ontic_fast_float ${ONTIC_FAST_FLOAT_INCLUDE})
endif()

set(ontic_lacks_fast_float FALSE)
if(ontic_fast_float)
  target_sources(ontic_platform PRIVATE src/platform/numbers.cpp)
  target_include_directories(ontic_platform SYSTEM PRIVATE ${ontic_fast_float})
elseif(ONTIC_BUILD_TESTS)
  message(FATAL_ERROR "Ontic's tests need fast_float (libfast-float-dev).")
else()
  set(ontic_lacks_fast_float TRUE)
  if(PROJECT_IS_TOP_LEVEL)
    ontic_skip("ontic::godot" "fast_float (libfast-float-dev)")
  else()
    message(STATUS "Ontic: ontic::io and ontic::godot need fast_float (libfast-float-dev).")
  endif()
endif()
