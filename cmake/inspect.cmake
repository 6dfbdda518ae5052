# ontic::diagnostics, and ontic::inspect, which adds the web server and its page.

if(ONTIC_INSTALL)
  install(FILES cmake/inspect_config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ontic)
endif()
if(NOT TARGET ontic::io)
  return()
endif()

set(ontic_diagnostics_sources
  dot kind_graph profiler recorder schedule_graph text trace values view)
list(TRANSFORM ontic_diagnostics_sources REPLACE ".+" "src/inspect/\\0.cpp")
ontic_add_part(diagnostics ${ontic_diagnostics_sources})
target_link_libraries(ontic_diagnostics PUBLIC ontic::io PRIVATE ontic::platform Threads::Threads)
ontic_compile_in_batches(ontic_diagnostics 15)

if(NOT UNIX)
  message(STATUS "Ontic: skipping ontic::inspect. It needs POSIX sockets.")
  return()
endif()
include(cmake/inspect_config.cmake)
if(NOT TARGET httplib::httplib OR (httplib_VERSION AND httplib_VERSION VERSION_LESS ontic_httplib_minimum))
  if(PROJECT_IS_TOP_LEVEL)
    ontic_skip("ontic::inspect"
               "cpp-httplib ${ontic_httplib_minimum} or later and pkg-config (libcpp-httplib-dev, pkgconf)")
  endif()
  return()
endif()

# Writes the page's files as the definitions that src/inspect/page.cpp includes.
function(ontic_embed_page output)
  set(arrays "")
  set(entries "")
  foreach(name IN LISTS ARGN)
    set(path ${PROJECT_SOURCE_DIR}/src/inspect/page/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
    string(MAKE_C_IDENTIFIER ${name} array)
    string(APPEND arrays "constexpr char ${array}[] = {${bytes}};\n")
    string(APPEND entries "{\"${name}\", {${array}, sizeof ${array}}},\n")
  endforeach()
  file(GENERATE OUTPUT ${output} CONTENT "${arrays}constexpr PageFile files[] = {\n${entries}};\n")
endfunction()

ontic_embed_page(${PROJECT_BINARY_DIR}/generated/page_files.inc
  index.html style.css api.js details.js dom.js entities.js field.js form.js graph.js main.js
  memory.js menu.js pointer.js profile.js)

set(ontic_inspect_sources
  admission connection details editor entity_list filter form http inspector listing mailbox
  memory page request session term timeline words)
list(TRANSFORM ontic_inspect_sources REPLACE ".+" "src/inspect/\\0.cpp")
ontic_add_part(inspect ${ontic_inspect_sources})
target_include_directories(ontic_inspect PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(ontic_inspect PUBLIC ontic::diagnostics
                      PRIVATE ontic::platform httplib::httplib Threads::Threads)
ontic_compile_in_batches(ontic_inspect 18)
