target_sources(ontic_io PRIVATE
  document.cpp
  grammar.cpp
  ids.cpp
  layout.cpp
  node.cpp
  outline.cpp
  place_ids.cpp
  prefabs.cpp
  versions.cpp
  wording.cpp
)
