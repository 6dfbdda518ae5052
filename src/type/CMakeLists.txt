target_sources(ontic PRIVATE
  builder.cpp
  built_containers.cpp
  built_identity.cpp
  compare.cpp
  convert.cpp
  member_path.cpp
  print.cpp
  shared_objects.cpp
  value_hash.cpp
  visit.cpp
)
