target_sources(ontic_io PRIVATE
  column_loader.cpp
  decode_composites.cpp
  decode_enum.cpp
  decode_leaves.cpp
  decode_objects.cpp
  decode_renamed.cpp
  decoder.cpp
  load.cpp
  load_layout.cpp
  loaded_objects.cpp
  loader.cpp
  notes.cpp
  pending_load.cpp
  roles.cpp
  settings.cpp
  staged_entity.cpp
)
