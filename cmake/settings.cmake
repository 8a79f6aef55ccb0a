# How clew's own code is compiled. Nothing here reaches a project that links clew::clew.

# No -march flag is set: the build runs on any x86-64.
function(clew_compile_settings target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Wnon-virtual-dtor
    -Wno-missing-field-initializers -fno-semantic-interposition
    # GCC 12 warns falsely of overlap in std::string's own code.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # By default it spends a seventh of a large unit's time collecting its garbage.
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
endfunction()

function(clew_optimise_less target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
endfunction()

# clew_program(NAME SOURCE...): a test or a benchmark, which may include any header.
function(clew_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE clew::clew clew_all_headers)
  clew_compile_settings(${name})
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
