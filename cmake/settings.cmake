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
    # GCC 12 warns falsely of overlap in std::string's own code.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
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

# clew_folder_options(OPTIONS FOLDER...): compiler options for those folders of the library, in a unity build.
function(clew_folder_options options)
  foreach(folder IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${PROJECT_BINARY_DIR}/CMakeFiles/clew_library.dir/Unity/unity_${group}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS "${options}")
  endforeach()
endfunction()

if(CLEW_SANITIZE STREQUAL "thread")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  # The engine's tests spend no time in these, and they compile several times sooner this way.
  clew_folder_options(-O0 worlds/cave worlds/halfstreet worlds/lantern worlds/linear checker/maps engine/reductions
    engine/symbolic reports reports/exports reports/maps reports/page)
  # The one file that calls oneTBB; it explains why.
  set_source_files_properties(support/workers.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS CLEW_THREAD_SANITIZER)
elseif(CLEW_SANITIZE STREQUAL "fuzz")
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # The readers' coverage steers the fuzzer. Maps and exports are never run by it.
  clew_folder_options(-fno-sanitize=fuzzer-no-link graph engine engine/reductions engine/symbolic checker reports)
  clew_folder_options(-fno-sanitize=all checker/maps reports/exports reports/maps reports/page)
elseif(CLEW_SANITIZE)
  message(FATAL_ERROR "CLEW_SANITIZE must be empty, 'thread' or 'fuzz'")
endif()
