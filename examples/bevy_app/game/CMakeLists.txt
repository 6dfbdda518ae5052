cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

set(ONTIC_RUST_ENGINES "" CACHE STRING "Cargo builds the crate, as a dependency of the App")
add_subdirectory(../../.. ontic EXCLUDE_FROM_ALL)

add_library(game STATIC game.cpp)
set_target_properties(game PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(game PUBLIC ontic::bridge)

add_executable(write_mirrors write_mirrors.cpp)
target_link_libraries(write_mirrors PRIVATE ontic::bridge)

install(TARGETS game write_mirrors ARCHIVE DESTINATION lib RUNTIME DESTINATION bin)
install(FILES $<TARGET_FILE:ontic::bridge> $<TARGET_FILE:ontic::ontic> DESTINATION lib)
