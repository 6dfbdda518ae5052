target_sources(ontic PRIVATE
  change_index.cpp
  change_queue.cpp
  commands.cpp
  deferral.cpp
  entity_set.cpp
  errors.cpp
  reprieve.cpp
  tree.cpp
)
