find_package(benchmark REQUIRED)

add_executable(riemetric_benchmark library.cpp)
target_link_libraries(riemetric_benchmark PRIVATE riemetric benchmark::benchmark_main)
