target_sources(ontic PRIVATE
  grouping.cpp
  hash.cpp
  parent_first.cpp
)
