# Always compiled, so that it keeps up with the library. scripts/fuzz.sh also links it.
add_library(fuzz_target OBJECT readers.cpp)
target_link_libraries(fuzz_target PUBLIC riemetric)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzz_target -fsanitize=fuzzer)
endif()
