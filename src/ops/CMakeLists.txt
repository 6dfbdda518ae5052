target_sources(ontic PRIVATE
  change_queue.cpp
  command_buffer.cpp
  commands.cpp
  deferral.cpp
  entity_set.cpp
  ranked_list.cpp
  reprieve.cpp
  structure_lock.cpp
  tree.cpp
)
