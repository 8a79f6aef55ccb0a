# clew_internal(TARGET): lets a target see clew's private headers, and gives it clew's warnings.
# Nothing here reaches a project that links clew::clew. No -march flag is set: the build runs on any x86-64.
function(clew_internal target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${CLEW_UTFCPP_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Wnon-virtual-dtor
    -Wno-missing-field-initializers -fno-semantic-interposition
    # GCC 12 warns falsely of overlap and overflow in std::string's own code, as its inlining falls out.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overflow>
    $<$<BOOL:${CLEW_WERROR}>:-Werror>)
  # With CMAKE_UNITY_BUILD, each folder is one unit. CI's linter and sanitizers would otherwise spend most of
  # their time on the same headers. So private names must differ within a folder.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

if(CLEW_SANITIZE STREQUAL "thread")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  # The one file that calls oneTBB; it explains why.
  set_source_files_properties(support/workers.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS CLEW_THREAD_SANITIZER)
elseif(CLEW_SANITIZE STREQUAL "fuzz")
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
elseif(CLEW_SANITIZE)
  message(FATAL_ERROR "CLEW_SANITIZE must be empty, 'thread' or 'fuzz'")
endif()
