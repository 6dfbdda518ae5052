target_sources(ontic_io PRIVATE
  json_reader.cpp
  json_slips.cpp
  json_text.cpp
  json_writer.cpp
  run_reader.cpp
  scanner.cpp
)
