# Compiles every src/*/kernels/*.cpp once per instruction set.

file(GLOB kernel_sources CONFIGURE_DEPENDS src/*/kernels/*.cpp)

function(add_kernels set)
  set(target riemetric_${set})
  add_library(${target} OBJECT ${kernel_sources})
  target_include_directories(${target} PRIVATE include src)
  target_compile_definitions(${target} PRIVATE RIEMETRIC_SET=${set})
  # Kernels are explicit vector code, and g++ 12's own vectoriser has emitted misaligned loads.
  target_compile_options(${target} PRIVATE ${ARGN} -fno-math-errno -ffp-contract=fast
                         -fno-tree-vectorize -fno-strict-aliasing)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Lets the loops over a matrix of known small order unroll completely.
    target_compile_options(${target} PRIVATE --param=max-completely-peeled-insns=20000
                           --param=max-peel-branches=1000)
  endif()
  target_sources(riemetric PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(avx2 -mavx2 -mfma -mtune=skylake)
  if(RIEMETRIC_EMULATE_AVX512)
    add_kernels(avx512 -mavx2 -mfma -Wno-psabi -DRIEMETRIC_EMULATED_LANES)
    target_compile_definitions(riemetric PRIVATE RIEMETRIC_EMULATE_AVX512)
  else()
    add_kernels(avx512 -march=skylake-avx512)
  endif()
endif()
