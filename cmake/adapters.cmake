# Defines a target for each header-only part whose library is found. The installed package runs this
# file too, so a part is there whenever the consumer has the library.

function(_ontic_header_only part dependency)
  if(NOT TARGET ${dependency} OR TARGET ontic::${part})
    return()
  endif()
  if(_ontic_installed)
    add_library(ontic::${part} INTERFACE IMPORTED)
    set_target_properties(ontic::${part} PROPERTIES INTERFACE_LINK_LIBRARIES "ontic::ontic;${dependency}")
  else()
    add_library(ontic_${part} INTERFACE)
    add_library(ontic::${part} ALIAS ontic_${part})
    target_link_libraries(ontic_${part} INTERFACE ontic::ontic ${dependency})
  endif()
endfunction()

if(NOT TARGET EnTT::EnTT)
  find_package(EnTT 3.16 CONFIG QUIET)
endif()
_ontic_header_only(entt EnTT::EnTT)

if(NOT TARGET TBB::tbb)
  find_package(TBB 2021 CONFIG QUIET COMPONENTS tbb)
endif()
_ontic_header_only(tbb TBB::tbb)

if(NOT TARGET flecs::flecs_static AND NOT TARGET flecs::flecs)
  find_package(flecs CONFIG QUIET)
endif()
_ontic_header_only(flecs flecs::flecs_static)
_ontic_header_only(flecs flecs::flecs)

if(NOT TARGET glm::glm)
  find_package(glm CONFIG QUIET)
endif()
_ontic_header_only(glm glm::glm)

if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG QUIET)
endif()
_ontic_header_only(eigen Eigen3::Eigen)
