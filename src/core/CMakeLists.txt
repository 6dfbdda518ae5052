target_sources(ontic PRIVATE
  check.cpp
  entity.cpp
  error.cpp
  hash_table.cpp
  messages.cpp
  pages.cpp
  ranked_list.cpp
  scratch.cpp
  subscription.cpp
  utf8.cpp
)
