target_sources(ontic_io PRIVATE
  binary_frame.cpp
  binary_reader.cpp
  binary_writer.cpp
  column_format.cpp
  flat_plan.cpp
  packing.cpp
  row_reader.cpp
)
