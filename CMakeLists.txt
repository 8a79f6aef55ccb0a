cmake_minimum_required(VERSION 3.25)
project(clew VERSION 0.2.0 DESCRIPTION "Proves that a game world can always be won" LANGUAGES CXX)

option(CLEW_TESTS "Build the tests and benchmarks, if their libraries are installed" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_INSTALL "Give clew install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_MPI "Build the module that clew loads under mpirun, if MPI is installed" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_WERROR "Treat compiler warnings as errors" OFF)
set(CLEW_SANITIZE "" CACHE STRING "Empty, 'thread', or 'fuzz' (libFuzzer with ASan and UBSan; needs Clang)")
set(CLEW_COLD_OPTIONS "" CACHE STRING "In a unity build, compiler options for the readers, reports, maps and command line")
set(CLEW_PLAIN_LIBRARY "" CACHE FILEPATH "A unity build's libclew.a, to lend a test's build the units that it need not compile")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(Threads REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
# Eigen 5 refuses a request for 3.4, and Eigen 3.4 refuses a range that takes in 5.
find_package(Eigen3 REQUIRED CONFIG)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "clew needs Eigen 3.4 or later, but ${Eigen3_DIR} has ${Eigen3_VERSION}")
endif()
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_path(CLEW_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(CLEW_CEREAL_INCLUDE_DIR cereal/cereal.hpp REQUIRED)
find_path(CLEW_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(CLEW_YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(CLEW_YAML_LIBRARY yaml REQUIRED)
find_path(CLEW_EDIT_INCLUDE_DIR histedit.h REQUIRED)
find_library(CLEW_EDIT_LIBRARY edit REQUIRED)

include(cmake/settings.cmake)

include(cmake/embed.cmake)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/embedded_files.cpp -P cmake/embed.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DEPENDS cmake/embed.cmake ${clew_embedded})

file(GLOB_RECURSE clew_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  support/*.cpp worlds/*.cpp graph/*.cpp engine/*.cpp checker/*.cpp reports/*.cpp apps/*.cpp)
list(FILTER clew_sources EXCLUDE REGEX "^(apps/cli|support/mpi)/")
add_library(clew_library STATIC
  ${clew_sources}
  ${PROJECT_BINARY_DIR}/embedded_files.cpp)
add_library(clew::clew ALIAS clew_library)
set_target_properties(clew_library PROPERTIES OUTPUT_NAME clew EXPORT_NAME clew POSITION_INDEPENDENT_CODE ON)
target_compile_features(clew_library PUBLIC cxx_std_20)
target_include_directories(clew_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(clew_library PRIVATE TBB::tbb fmt::fmt Threads::Threads $<BUILD_INTERFACE:Eigen3::Eigen>
  $<BUILD_INTERFACE:${CLEW_YAML_LIBRARY}> $<INSTALL_INTERFACE:clew::yaml>)
target_include_directories(clew_library SYSTEM PRIVATE ${CLEW_YAML_INCLUDE_DIR})
clew_internal(clew_library)
if(CMAKE_UNITY_BUILD)
  clew_divide_library()
  # A file with definitions of its own would be left out of its unit.
  target_compile_definitions(clew_library PRIVATE CLEW_VERSION="${PROJECT_VERSION}")
else()
  set_source_files_properties(apps/library/check.cpp PROPERTIES COMPILE_DEFINITIONS CLEW_VERSION="${PROJECT_VERSION}")
  # Parsing these is a third of the time that a file takes to compile.
  target_precompile_headers(clew_library PRIVATE
    <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <set> <span> <string>
    <unordered_map> <unordered_set> <variant> <vector> <boost/dynamic_bitset.hpp> <fmt/format.h>)
endif()

file(GLOB_RECURSE clew_cli_sources CONFIGURE_DEPENDS apps/cli/*.cpp)
add_executable(clew ${clew_cli_sources})
target_link_libraries(clew PRIVATE clew::clew fmt::fmt CLI11::CLI11 ${CLEW_EDIT_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(clew SYSTEM PRIVATE ${CLEW_EDIT_INCLUDE_DIR})
clew_internal(clew)
if(CMAKE_UNITY_BUILD AND CLEW_COLD_OPTIONS)
  clew_unit_options("${CLEW_COLD_OPTIONS}" readers players reports maps)
  target_compile_options(clew PRIVATE ${CLEW_COLD_OPTIONS})
endif()

include(cmake/mpi.cmake)

if(CLEW_INSTALL)
  include(cmake/install.cmake)
endif()

if(CLEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
