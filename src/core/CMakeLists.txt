target_sources(ontic PRIVATE
  check.cpp
  entity.cpp
  error.cpp
  hash_table.cpp
  pages.cpp
  scratch.cpp
  subscription.cpp
)
