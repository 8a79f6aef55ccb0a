#pragma once

namespace clew {

/// The text of frame.html, which is a format string; of tale.css; and of the modules in script/, joined.
extern const char* const kTaleFrame;
extern const char* const kTaleStyle;
extern const char* const kTaleScript;

}  // namespace clew
