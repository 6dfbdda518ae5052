target_sources(ontic PRIVATE
  backlog.cpp
  channel.cpp
  dispatcher.cpp
  farewells.cpp
  handler_set.cpp
  parties.cpp
  read_mark.cpp
  targeted.cpp
)
