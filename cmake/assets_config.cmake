# Finds the libraries of ontic::assets, and sets ontic_assets_dependencies_FOUND. The installed
# package runs this file too, since a static ontic::assets is linked with them.

find_package(JPEG QUIET)
find_package(PNG QUIET)
find_package(TinyGLTF CONFIG QUIET)
set(ontic_tinygltf tinygltf::tinygltf)
if(NOT TARGET ${ontic_tinygltf}) # Debian's has another name
  set(ontic_tinygltf TinyGLTF::TinyGLTF)
endif()
if(NOT TARGET SndFile::sndfile)
  find_package(SndFile CONFIG QUIET)
endif()
if(NOT TARGET SndFile::sndfile) # most distributions have no CMake package for it
  find_path(ONTIC_SNDFILE_INCLUDE_DIR sndfile.h)
  find_library(ONTIC_SNDFILE_LIBRARY sndfile)
  mark_as_advanced(ONTIC_SNDFILE_INCLUDE_DIR ONTIC_SNDFILE_LIBRARY)
  if(ONTIC_SNDFILE_INCLUDE_DIR AND ONTIC_SNDFILE_LIBRARY)
    add_library(SndFile::sndfile UNKNOWN IMPORTED)
    set_target_properties(SndFile::sndfile PROPERTIES
      IMPORTED_LOCATION "${ONTIC_SNDFILE_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${ONTIC_SNDFILE_INCLUDE_DIR}")
  endif()
endif()

if(TARGET JPEG::JPEG AND TARGET PNG::PNG AND TARGET ${ontic_tinygltf} AND TARGET SndFile::sndfile)
  set(ontic_assets_dependencies_FOUND TRUE)
else()
  set(ontic_assets_dependencies_FOUND FALSE)
endif()
