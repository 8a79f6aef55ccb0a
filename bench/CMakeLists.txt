clew_program(clew_probe_limit probe_limit.cpp)
clew_program(clew_walk_speed walk_speed.cpp)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  clew_program(clew_benchmarks hot_paths.cpp)
  target_link_libraries(clew_benchmarks PRIVATE benchmark::benchmark_main)
endif()
