target_sources(ontic PRIVATE
  any_backend.cpp
  any_values.cpp
  bound_backend.cpp
  candidates.cpp
  cursor.cpp
  each_batch.cpp
  global_shares.cpp
  hash.cpp
  held_cursor.cpp
  parent_first.cpp
  row_block.cpp
  run_list.cpp
  runtime_query.cpp
)
