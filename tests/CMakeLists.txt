if(CLEW_SANITIZE STREQUAL "fuzz")
  clew_program(clew_fuzz fuzz/reader_fuzzer.cpp)
  target_link_options(clew_fuzz PRIVATE -fsanitize=fuzzer)
  return()
endif()

find_package(GTest CONFIG QUIET)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT TARGET GTest::gmock OR NOT Python3_FOUND)
  message(STATUS "The tests need GoogleTest, GoogleMock and Python, so they are left out")
  return()
endif()
include(GoogleTest)

file(GLOB helpers CONFIGURE_DEPENDS helpers/*.cpp)
add_library(clew_test_helpers STATIC ${helpers})
target_include_directories(clew_test_helpers PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(clew_test_helpers PUBLIC clew::clew clew_all_headers GTest::gmock_main)
clew_compile_settings(clew_test_helpers)
clew_optimise_less(clew_test_helpers)

function(clew_test name)
  clew_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE clew_test_helpers)
  clew_optimise_less(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

# The parallel ones are all that runs on several threads. ThreadSanitizer runs them too.
file(GLOB_RECURSE sequential CONFIGURE_DEPENDS *_test.cpp)
file(GLOB_RECURSE parallel CONFIGURE_DEPENDS engine/parallel/*_test.cpp graph/*_test.cpp)
list(REMOVE_ITEM sequential ${parallel})
clew_test(clew_engine_tests ${parallel})
# The toy format's table takes the place of the library's, and its test runs whole command lines.
clew_test(clew_tests ${sequential} worlds/toy/maze.cpp worlds/toy/table.cpp)
target_link_libraries(clew_tests PRIVATE clew_apps_cli)

if(CLEW_SANITIZE STREQUAL "thread")
  clew_program(clew_race_canary engine/race_canary.cpp)
  return()
endif()

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
  cmake_path(GET file STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT CLEW=$<TARGET_FILE:clew>)
  if(name MATCHES "corpus$|^test_cave_walks$")
    set_tests_properties(cli.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "corpus is not beside")
  endif()
endforeach()
# The longest start first, so that no core idles at the end.
set_tests_properties(cli.test_cave_corpus cli.test_huge_worlds cli.test_random_vaults PROPERTIES COST 100)
# Ranks wait for each other, so they are three times slower on a core that another test shares.
set_tests_properties(cli.test_ranks PROPERTIES PROCESSORS 2)
