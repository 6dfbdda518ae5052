target_sources(ontic_io PRIVATE
  export_types.cpp
  json_schema.cpp
  load_types.cpp
  placeholders.cpp
  type_reader.cpp
  types_document.cpp
)
