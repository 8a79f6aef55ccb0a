# The shelf's page and the starter worlds go into the program, so that it needs no other file.
file(GLOB_RECURSE starters RELATIVE ${PROJECT_SOURCE_DIR}/worlds/starters CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/worlds/starters/[a-z]*)
set(CLEW_STARTER_FILES "")
foreach(starter IN LISTS starters)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worlds/starters/${starter})
  file(READ worlds/starters/${starter} text)
  string(APPEND CLEW_STARTER_FILES "      {\"${starter}\", R\"asset(${text})asset\"},\n")
endforeach()
configure_file(apps/forge/starter_files.cpp.in starter_files.cpp @ONLY)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  apps/forge/shelf/shelf.html apps/forge/shelf/shelf.css apps/forge/shelf/shelf.js)
file(READ apps/forge/shelf/shelf.html CLEW_SHELF_FRAME)
file(READ apps/forge/shelf/shelf.css CLEW_SHELF_STYLE)
file(READ apps/forge/shelf/shelf.js CLEW_SHELF_SCRIPT)
configure_file(apps/forge/shelf/assets.cpp.in shelf_assets.cpp @ONLY)
