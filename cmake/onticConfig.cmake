include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/assets_config.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/onticTargets.cmake")

set(_ontic_installed TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/adapters.cmake")
unset(_ontic_installed)

foreach(_ontic_part IN LISTS ontic_FIND_COMPONENTS)
  if(TARGET ontic::${_ontic_part})
    set(ontic_${_ontic_part}_FOUND TRUE)
  elseif(ontic_FIND_REQUIRED_${_ontic_part})
    set(ontic_FOUND FALSE)
    set(ontic_NOT_FOUND_MESSAGE
        "ontic::${_ontic_part} is not available. The parts are testing, bridge, objects and godot; entt, with EnTT 3.16; flecs, with Flecs 4.1; tbb, glm and eigen, with those libraries; io, assets and bullet, if Ontic was built with theirs; and bevy and legion, if it was built with cargo.")
  endif()
endforeach()
unset(_ontic_part)
