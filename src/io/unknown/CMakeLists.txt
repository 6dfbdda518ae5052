target_sources(ontic_io PRIVATE
  blank_entities.cpp
  collector.cpp
  element_keys.cpp
  given_defaults.cpp
  keep.cpp
  unknown_entities.cpp
  unknown_links.cpp
  unknown_writer.cpp
)
