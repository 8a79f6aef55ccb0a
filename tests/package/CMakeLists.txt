# Somebody else's project, which uses clew: installed, or fetched from the git URL in CLEW_GIT_URL.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(CLEW_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clew GIT_REPOSITORY ${CLEW_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(clew)
else()
  find_package(clew 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE clew::clew)
