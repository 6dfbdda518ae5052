target_sources(ontic_io PRIVATE
  collector.cpp
  element_keys.cpp
  keep.cpp
  unknown_entities.cpp
  unknown_writer.cpp
)
