target_sources(ontic_io PRIVATE
  encoder.cpp
  entity_ids.cpp
  object_table.cpp
  overwrite.cpp
  savable.cpp
  save.cpp
  save_layout.cpp
  save_settings.cpp
  saved_entities.cpp
  saver.cpp
)
