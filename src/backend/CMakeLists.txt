target_sources(ontic PRIVATE
  context.cpp
  id_record.cpp
  laps.cpp
  lasting_ids.cpp
  load_history.cpp
  open_copy.cpp
  raw.cpp
  run_map.cpp
  value_set.cpp
)
