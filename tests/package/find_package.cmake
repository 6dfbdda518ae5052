# Builds the manual's whole programs against an installed package that has been moved.

include(${CMAKE_CURRENT_LIST_DIR}/consume.cmake)

copy_examples(${PARTS})
install_and_move()
run(${CMAKE_COMMAND} -E compare_files ${SOURCE}/tools/gdb/ontic_printers.py
    ${SCRATCH}/moved/${DATADIR}/ontic/gdb/ontic_printers.py)
list(APPEND configure -DCMAKE_PREFIX_PATH=${SCRATCH}/moved "-DCMAKE_CXX_FLAGS=${FLAGS}")

if(inspect IN_LIST PARTS AND NOT SHARED) # a part whose library is missing is not found
  execute_process(OUTPUT_QUIET ERROR_VARIABLE errors COMMAND ${configure} -DCOMPONENTS=inspect
                  -DCMAKE_DISABLE_FIND_PACKAGE_httplib=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON)
  if(NOT errors MATCHES "ontic::inspect needs cpp-httplib")
    message(FATAL_ERROR "Without cpp-httplib, find_package said: ${errors}")
  endif()
  list(APPEND configure -UCMAKE_DISABLE_FIND_PACKAGE_*)
endif()

run(${configure})
build_and_test()
