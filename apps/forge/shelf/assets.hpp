#pragma once

namespace clew {

/// The text of shelf.html, shelf.css and shelf.js.
extern const char* const kShelfFrame;
extern const char* const kShelfStyle;
extern const char* const kShelfScript;

}  // namespace clew
