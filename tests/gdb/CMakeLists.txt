if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING
   OR NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
  return()
endif()

add_executable(gdb_subject subject.cpp)
target_link_libraries(gdb_subject PRIVATE ontic::ontic)
target_compile_options(gdb_subject PRIVATE -O0 -g2)
ontic_own_target(gdb_subject)

find_program(ONTIC_GDB gdb)
find_program(ONTIC_PYTHON python3 HINTS /usr/bin)
execute_process(COMMAND ${ONTIC_GDB} -batch -nx -ex "python import gdb.printing"
                RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
if(missing OR NOT ONTIC_PYTHON)
  ontic_skip("the test of the pretty-printers" "gdb with Python (gdb, python3)")
  return()
endif()

add_test(NAME gdb.printers COMMAND ${ONTIC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/printers_test.py
         ${ONTIC_GDB} ${PROJECT_SOURCE_DIR}/tools/gdb/ontic_printers.py $<TARGET_FILE:gdb_subject>)
