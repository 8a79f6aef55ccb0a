#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clew::cli {

/// Reads lines from the terminal through libedit, with history, and completion on Tab.
class LineEditor {
 public:
  /// `completions` gives the whole lines that Tab may offer just now.
  LineEditor(std::function<std::vector<std::string>()> completions, bool prompts_on_stderr);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Nothing at the end of input. A signal gives an empty line.
  [[nodiscard]] std::optional<std::string> read();

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace clew::cli
