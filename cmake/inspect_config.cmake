# Finds cpp-httplib as the target httplib::httplib. The installed package runs this file too, since a
# static ontic::inspect is linked with it.

set(ontic_httplib_minimum 0.11.4) # src/inspect/httplib_release.hpp holds the header to the same

if(NOT TARGET httplib::httplib)
  # Its package accepts only its own minor version, so it can't be asked for a minimum.
  find_package(httplib CONFIG QUIET)
endif()
if(NOT TARGET httplib::httplib) # Debian compiles it, with options that only pkg-config knows
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(ontic_httplib QUIET IMPORTED_TARGET cpp-httplib>=${ontic_httplib_minimum})
  endif()
  if(TARGET PkgConfig::ontic_httplib)
    add_library(httplib::httplib INTERFACE IMPORTED)
    target_link_libraries(httplib::httplib INTERFACE PkgConfig::ontic_httplib)
  endif()
endif()
