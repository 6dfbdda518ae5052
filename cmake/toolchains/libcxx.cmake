set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER clang-19)
# As in MSVC's library, the iterators of arrays and string views are then no pointers.
set(CMAKE_CXX_FLAGS_INIT
    "-stdlib=libc++ -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
include(${CMAKE_CURRENT_LIST_DIR}/isolated.cmake)
