#include "apps/cli/new.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "apps/cli/messages.hpp"
#include "apps/forge/starter.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

/// As it must be typed in a shell.
std::string as_operand(const std::string& path) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || c == '-' || c == '_' || c == '.' || c == '/';
  };
  std::string word = path.starts_with('-') ? "./" : "";
  for (const char c : printable(path)) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return std::ranges::all_of(path, is_plain) ? word : fmt::format("'{}'", word);
}

}  // namespace

int run_new(const Arguments& arguments) {
  const forge::Starter starter = forge::starter_for(arguments.worlds.front(), arguments.format);
  // From here on, Ctrl-C cannot leave a draft behind.
  static_cast<void>(count_interrupts());
  create_whole(starter.path, starter.files);

  const std::string world = as_operand(starter.path);
  std::string text = fmt::format(
      "Wrote {}: \"{}\", in the {} format{}. Next:\n\n", printable(starter.path), starter.title,
      starter.format, starter.files.size() > 1 ? fmt::format(" ({} files)", starter.files.size()) : "");
  const auto suggest = [&](const char* command, const char* options, const char* purpose) {
    const std::size_t typed = std::string_view(command).size() + std::string_view(options).size();
    text += fmt::format("  clew {} {}{}{:{}}# {}\n", command, world, options, "", 19 - typed, purpose);
  };
  suggest("check", "", "look for dead ends; add --watch while you edit");
  suggest("play", "", "play it here");
  suggest("simulate", " --exact", "see how long and how hard it is");
  suggest("forge", "", "ship it as one web page");
  write_whole("-", text);
  return 0;
}

}  // namespace clew::cli
