cmake_minimum_required(VERSION 3.25)
project(clew VERSION 0.2.0 DESCRIPTION "Proves that a game world can always be won" LANGUAGES CXX)

option(CLEW_TESTS "Build the tests and benchmarks, if their libraries are installed" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_INSTALL "Give clew install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_MPI "Build the module that clew loads under mpirun, if MPI is installed" ${PROJECT_IS_TOP_LEVEL})
set(CLEW_SANITIZE "" CACHE STRING "Empty, 'thread', or 'fuzz' (libFuzzer with ASan and UBSan; needs Clang)")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/dependencies.cmake)
include(cmake/settings.cmake)
include(cmake/folders.cmake)
include(cmake/embed.cmake)

# In the order in which data flows. docs/contributing/README.md says what each is for.
clew_folder(support HOT USES Boost::headers fmt::fmt TBB::tbb Threads::Threads clew::utf8cpp clew::xxhash)
clew_folder(graph HOT SEES support USES Eigen3::Eigen)
clew_folder(worlds/source SEES support USES clew::yaml)
clew_folder(worlds/model HOT SEES worlds/source)
clew_folder(worlds SEES worlds/model)
clew_folder(worlds/formats SEES worlds USES nlohmann_json::nlohmann_json)
clew_folder(engine HOT SEES worlds/model graph)
clew_folder(engine/successor HOT SEES engine)
clew_folder(engine/transform HOT SEES engine)
clew_folder(engine/explicit HOT SEES engine/successor USES clew::cereal)
clew_folder(engine/symbolic HOT SEES engine/transform)
clew_folder(engine/heuristic HOT SEES engine)
clew_folder(engine/random HOT SEES engine/successor)
clew_folder(checker SEES worlds engine/explicit engine/symbolic engine/heuristic engine/random)
clew_folder(reports SEES checker USES nlohmann_json::nlohmann_json)
clew_folder(apps SEES reports)
set(library_folders ${clew_folders})
clew_folder(apps/cli SEES apps USES CLI11::CLI11 clew::edit)
clew_share_out_files(apps/cli/main.cpp support/mpi/mpi_network.cpp worlds/formats/table.cpp)
target_include_directories(clew_support_headers INTERFACE include)
target_compile_definitions(clew_apps PRIVATE CLEW_VERSION="${PROJECT_VERSION}")

add_library(clew_all_headers INTERFACE)
target_link_libraries(clew_all_headers INTERFACE clew_apps_cli_headers clew_worlds_formats_headers)

# The table of formats is an object of its own, so that a program can bring a longer one.
add_library(clew_library STATIC worlds/formats/table.cpp ${PROJECT_BINARY_DIR}/embedded_files.cpp)
add_library(clew::clew ALIAS clew_library)
foreach(folder IN LISTS library_folders)
  clew_target_of(${folder} target)
  target_sources(clew_library PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()
set_target_properties(clew_library PROPERTIES OUTPUT_NAME clew EXPORT_NAME clew POSITION_INDEPENDENT_CODE ON)
target_compile_features(clew_library PUBLIC cxx_std_20)
target_include_directories(clew_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(clew_library PRIVATE
  $<BUILD_INTERFACE:clew_worlds_formats_headers> TBB::tbb fmt::fmt Threads::Threads clew::yaml ${CMAKE_DL_LIBS})
clew_optimise_less(clew_library)

add_executable(clew apps/cli/main.cpp)
target_link_libraries(clew PRIVATE clew_apps_cli clew_apps_cli_headers clew::clew)
clew_compile_settings(clew)

include(cmake/mpi.cmake)

if(CLEW_INSTALL)
  include(cmake/install.cmake)
endif()

if(CLEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
