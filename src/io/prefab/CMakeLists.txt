target_sources(ontic_io PRIVATE
  alignment.cpp
  entity_editor.cpp
  following.cpp
  live.cpp
  matching.cpp
  patch_items.cpp
  patcher.cpp
  placement.cpp
  relink.cpp
  reload.cpp
  spawn_prefab.cpp
  watch.cpp
)
