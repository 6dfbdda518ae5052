target_sources(ontic PRIVATE
  counted_ids.cpp
  table.cpp
)
