# ontic::deterministic, which ontic::ontic brings with it: the flags that keep a multiplication and an
# addition apart. Fused, they round differently, and a compiler fuses in one loop and not in another.

add_library(ontic_deterministic INTERFACE)
add_library(ontic::deterministic ALIAS ontic_deterministic)
set_target_properties(ontic_deterministic PROPERTIES EXPORT_NAME deterministic)
target_link_libraries(ontic PUBLIC ontic::deterministic)

if(MSVC)
  set(ontic_no_fusing $<IF:$<CXX_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/fp:precise>)
else()
  set(ontic_no_fusing -ffp-contract=off)
endif()

# GCC 12's vectoriser fuses a difference beside a sum, as in any rotation, whatever -ffp-contract says.
# So it is denied the instructions. AVX-512 itself stays on, since it changes how Eigen lays out types.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|i.86)$")
  set(ontic_old_gcc $<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>)
  foreach(flag -mno-fma -mno-fma4 -mno-avx512vl -mprefer-vector-width=256)
    list(APPEND ontic_no_fusing $<${ontic_old_gcc}:${flag}>)
  endforeach()
endif()

# The property is read from the target that is being compiled.
set(ontic_fusing_allowed $<BOOL:$<TARGET_PROPERTY:ONTIC_ALLOW_FUSED_MATH>>)
target_compile_options(ontic_deterministic INTERFACE
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:${ontic_fusing_allowed}>>:${ontic_no_fusing}>")
