# Defines a target for each header-only adapter whose engine is found. The installed package runs
# this file too, so an adapter is there whenever the consumer has the engine.

if(NOT TARGET EnTT::EnTT)
  find_package(EnTT 3.16 CONFIG QUIET)
endif()
if(TARGET EnTT::EnTT AND NOT TARGET ontic::entt)
  if(_ontic_installed)
    add_library(ontic::entt INTERFACE IMPORTED)
    set_target_properties(ontic::entt PROPERTIES INTERFACE_LINK_LIBRARIES "ontic::ontic;EnTT::EnTT")
  else()
    add_library(ontic_entt INTERFACE)
    add_library(ontic::entt ALIAS ontic_entt)
    target_link_libraries(ontic_entt INTERFACE ontic::ontic EnTT::EnTT)
  endif()
endif()
