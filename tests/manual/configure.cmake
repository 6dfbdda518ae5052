# A project of the files LISTS and MAIN must configure, with this source in place of the repository
# that it names. package.fetch_content clones and builds Ontic in the same way.

file(REMOVE_RECURSE ${SCRATCH})
configure_file(${LISTS} ${SCRATCH}/CMakeLists.txt COPYONLY)
configure_file(${MAIN} ${SCRATCH}/main.cpp COPYONLY)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  ${CMAKE_COMMAND} -S ${SCRATCH} -B ${SCRATCH}/build -G ${GENERATOR}
  -DCMAKE_CXX_COMPILER=${COMPILER} -DFETCHCONTENT_SOURCE_DIR_ONTIC=${SOURCE})
