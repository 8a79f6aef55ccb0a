add_executable(clew_probe_limit probe_limit.cpp)
target_link_libraries(clew_probe_limit PRIVATE clew::clew fmt::fmt)
clew_internal(clew_probe_limit)

add_executable(clew_walk_speed walk_speed.cpp)
target_link_libraries(clew_walk_speed PRIVATE clew::clew fmt::fmt)
clew_internal(clew_walk_speed)

find_package(benchmark QUIET)
if(NOT benchmark_FOUND OR CLEW_SANITIZE)
  return()
endif()

add_executable(clew_benchmarks hot_paths.cpp)
target_link_libraries(clew_benchmarks PRIVATE clew::clew fmt::fmt benchmark::benchmark_main)
clew_internal(clew_benchmarks)
