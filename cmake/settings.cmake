# With CMAKE_UNITY_BUILD, the library is these units, and any other target is one. A small unit spends most of its
# time on the same headers and templates as the next. So private names in one namespace must differ within a unit.
# A folder that is not listed is a unit by itself.
set(clew_folders_of_base support worlds/model worlds/source worlds/formats)
set(clew_folders_of_readers worlds/formats/cave worlds/formats/dungeon worlds/formats/halfstreet worlds/formats/lantern
  worlds/formats/linear)
set(clew_folders_of_explicit engine engine/analysis engine/successor engine/explicit engine/random graph)
set(clew_folders_of_lean engine/explicit/external engine/explicit/external/checkpoint engine/explicit/external/ranks
  engine/explicit/external/store)
set(clew_folders_of_algebra graph/algebra)
set(clew_folders_of_engines engine/transform engine/symbolic engine/heuristic)
set(clew_folders_of_checker checker checker/portfolio checker/verdict checker/explain)
set(clew_folders_of_players apps/forge apps/library apps/play apps/simulate)
set(clew_folders_of_reports reports reports/exports reports/page reports/simulation apps/forge/shelf apps/forge/tale
  ${PROJECT_BINARY_DIR})
set(clew_folders_of_maps reports/maps reports/maps/views)
set(clew_units base readers explicit lean algebra engines checker players reports maps)

# clew_internal(TARGET): lets a target see clew's private headers, and gives it clew's warnings.
# Nothing here reaches a project that links clew::clew. No -march flag is set: the build runs on any x86-64.
function(clew_internal target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${CLEW_UTFCPP_INCLUDE_DIR} ${CLEW_CEREAL_INCLUDE_DIR} ${CLEW_XXHASH_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Wnon-virtual-dtor
    -Wno-missing-field-initializers -fno-semantic-interposition
    # GCC 12 warns falsely of overlap in std::string's own code.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${CLEW_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# clew_divide_library(): puts each source of the library in its unit.
function(clew_divide_library)
  set_target_properties(clew_library PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources clew_library SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    foreach(unit IN LISTS clew_units)
      if(folder IN_LIST clew_folders_of_${unit})
        set(group ${unit})
      endif()
    endforeach()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    if(CLEW_PLAIN_LIBRARY AND group IN_LIST clew_lent_units)
      set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON)
    endif()
  endforeach()
  if(CLEW_PLAIN_LIBRARY)
    # It comes later on the command line, so the linker takes from it only what is missing.
    target_link_libraries(clew_library PRIVATE ${CLEW_PLAIN_LIBRARY})
  endif()
endfunction()

# clew_unit_options(OPTIONS UNIT...): compiler options for those units of the library, in a unity build.
function(clew_unit_options options)
  foreach(unit IN LISTS ARGN)
    set_source_files_properties(${PROJECT_BINARY_DIR}/CMakeFiles/clew_library.dir/Unity/unity_${unit}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS "${options}")
  endforeach()
endfunction()

if(CLEW_SANITIZE STREQUAL "thread")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  # The engine's tests spend little time in these, and they compile several times sooner this way.
  clew_unit_options(-O0 readers engines checker players reports maps)
  # The engine's tests run none of these on a worker but the algebra, whose calls share nothing.
  set(clew_lent_units readers algebra players reports maps)
  # The one file that calls oneTBB; it explains why.
  set_source_files_properties(support/workers.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS CLEW_THREAD_SANITIZER)
elseif(CLEW_SANITIZE STREQUAL "fuzz")
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # The readers' coverage steers the fuzzer. Its worlds are small, so the other engines seldom get a turn.
  clew_unit_options(-fno-sanitize=fuzzer-no-link explicit engines checker players reports)
  set(clew_lent_units lean algebra engines players reports maps)
elseif(CLEW_SANITIZE)
  message(FATAL_ERROR "CLEW_SANITIZE must be empty, 'thread' or 'fuzz'")
else()
  # The test of FetchContent is about how the library is built and linked, which one unit shows as well as all.
  set(clew_lent_units ${clew_units})
  list(REMOVE_ITEM clew_lent_units base)
endif()
