# Writes the C++ file that holds the embedded files (support/embedded.hpp).
# Usage: cmake -DOUTPUT=FILE -P embed.cmake. If it is included instead, it adds the rule that does so.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(watch CONFIGURE_DEPENDS)
endif()
file(GLOB_RECURSE clew_embedded RELATIVE ${root} ${watch} ${root}/apps/* ${root}/reports/* ${root}/worlds/*)
list(FILTER clew_embedded INCLUDE REGEX "^(apps|reports)/.*/[^./]+\\.(css|html|m?js)$|^worlds/(.*/)?starter/(.*/)?[^./]+\\.[a-z]+$")
if(NOT CMAKE_SCRIPT_MODE_FILE)
  add_custom_command(OUTPUT embedded_files.cpp
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/embedded_files.cpp -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${CMAKE_CURRENT_LIST_FILE} ${clew_embedded})
  return()
endif()

set(entries "")
macro(add_entry path variable)
  string(APPEND entries "      {\"${path}\", R\"embedded(${${variable}})embedded\"},\n")
endmacro()

list(FILTER clew_embedded EXCLUDE REGEX "\\.mjs$")
foreach(path IN LISTS clew_embedded)
  file(READ ${root}/${path} text)
  add_entry(${path} text)
endforeach()

# A forged page's modules are joined into one script, each after those that it imports. So their top-level names
# must differ.
set(script "")
foreach(module interpreter dice space checks solver wording layout game edition restore save dom art chip
    view ghost main)
  file(READ ${root}/apps/forge/tale/script/${module}.mjs text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND script "\n${text}")
endforeach()
add_entry(apps/forge/tale/script script)

file(WRITE ${OUTPUT} "// Made by cmake/embed.cmake.
#include \"support/embedded.hpp\"

const std::map<std::string_view, std::string_view>& clew::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{
${entries}  };
  return files;
}
")
