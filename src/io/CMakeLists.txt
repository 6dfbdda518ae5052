target_sources(ontic_io PRIVATE
  aliases.cpp
  alternatives.cpp
  enum_names.cpp
)
foreach(folder document json binary save load unknown prefab types)
  add_subdirectory(${folder})
endforeach()
