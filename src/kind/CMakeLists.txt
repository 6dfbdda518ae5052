target_sources(ontic PRIVATE
  definitions.cpp
  dynamic_schema.cpp
  schema_index.cpp
  schema_names.cpp
)
