# Each folder of the source is a target, and is compiled as one unit with its subfolders. So private names in one
# namespace must differ within a folder.
#
# A target's include path holds links to its own headers and to those of the folders that it sees, and no others. So an
# include against the flow of data does not compile.

# clew_folder(FOLDER [SEES FOLDER...] [USES LIBRARY...] [HOT])
# It sees what those folders see, too. A HOT folder keeps the build's own level of optimisation. The rest are at -O1,
# which compiles sooner, and costs a run little.
function(clew_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg HOT "" "SEES;USES")
  clew_target_of(${folder} target)
  set(clew_folders ${clew_folders} ${folder} PARENT_SCOPE)

  add_library(${target}_headers INTERFACE)
  target_include_directories(${target}_headers INTERFACE ${PROJECT_BINARY_DIR}/headers/${target})
  target_link_libraries(${target}_headers INTERFACE ${arg_USES})
  foreach(seen IN LISTS arg_SEES)
    clew_target_of(${seen} seen)
    target_link_libraries(${target}_headers INTERFACE ${seen}_headers)
  endforeach()

  add_library(${target} OBJECT)
  target_link_libraries(${target} PRIVATE ${target}_headers)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  clew_compile_settings(${target})
  if(NOT arg_HOT)
    clew_optimise_less(${target})
  endif()
endfunction()

function(clew_target_of folder result)
  string(MAKE_C_IDENTIFIER clew_${folder} target)
  set(${result} ${target} PARENT_SCOPE)
endfunction()

# Gives each file to the nearest folder above it that is a target. Call it after the last clew_folder().
function(clew_share_out_files)
  list(TRANSFORM clew_folders APPEND "/*.[ch]pp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
  list(REMOVE_DUPLICATES files)
  list(REMOVE_ITEM files ${ARGN})
  file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/headers)
  foreach(file IN LISTS files)
    set(folder ${file})
    while(NOT folder IN_LIST clew_folders)
      cmake_path(GET folder PARENT_PATH folder)
    endwhile()
    clew_target_of(${folder} target)
    if(file MATCHES "\\.cpp$")
      target_sources(${target} PRIVATE ${file})
    else()
      set(link ${PROJECT_BINARY_DIR}/headers/${target}/${file})
      cmake_path(GET link PARENT_PATH place)
      file(MAKE_DIRECTORY ${place})
      file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${link} SYMBOLIC)
    endif()
  endforeach()
endfunction()
