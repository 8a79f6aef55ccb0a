# A forged page's frame, style and script go into the program. The script's modules are joined into one, each after
# those that it imports, so their top-level names must differ.
set(clew_tale_modules interpreter dice space checks hope playouts solver wording layout game edition retrace restore save
    dom saved_games art chip view ghost main)

set(CLEW_TALE_SCRIPT "")
foreach(module IN LISTS clew_tale_modules)
  set(path apps/forge/tale/script/${module}.mjs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND CLEW_TALE_SCRIPT "\n${text}")
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS apps/forge/tale/frame.html apps/forge/tale/tale.css)
file(READ apps/forge/tale/frame.html CLEW_TALE_FRAME)
file(READ apps/forge/tale/tale.css CLEW_TALE_STYLE)
configure_file(apps/forge/tale/assets.cpp.in tale_assets.cpp @ONLY)
