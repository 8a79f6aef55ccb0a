#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/document/document.hpp"
#include "worlds/formats/dungeon/wording.hpp"

namespace clew::dungeon {
namespace {

std::optional<std::string_view> private_subject(std::string_view key) {
  // Whole words only: "proximity", "allocation" and "collector_number" are innocent.
  for (const std::string& word : lower_words(key)) {
    if (is_among(word, {"owned", "owner", "owners", "ownership", "owns", "unowned"})) return "ownership";
    if (is_among(word, {"proxy", "proxies", "proxied"})) return "proxies";
    if (is_among(word, {"purchase", "purchased", "purchases", "purchasing", "bought"})) return "a purchase";
    if (is_among(word, {"price", "priced", "prices", "pricing", "usd", "eur"})) return "a price";
    if (is_among(word, {"location", "locations", "storage"})) return "a location";
    if (is_among(word, {"private", "privatenote", "privatenotes", "personal"})) return "private notes";
    if (is_among(word, {"collection", "collections"})) return "a collection";
    if (is_among(word, {"assembly", "assembled", "physical", "sleeved"})) return "physical assembly";
  }
  return std::nullopt;
}

bool has_private_key(std::string_view line) {
  for (const std::string& piece : split(line, ':')) {
    const std::size_t last = piece.find_last_not_of("\"' \t");
    if (last == std::string::npos) continue;
    const std::size_t first = piece.find_last_of("\"'{,", last) + 1;
    if (private_subject(std::string_view(piece).substr(first, last + 1 - first))) return true;
  }
  return false;
}

bool ends_in_private_field(const Node& node) {
  return private_subject(node.key) || (!node.children.empty() && ends_in_private_field(node.children.back()));
}

}  // namespace

void PrivateFields::refuse(Node& node, DiagnosticLog& log) {
  for (Node& child : node.children) {
    log.heed_limits();
    const auto subject = private_subject(child.key);
    if (!subject) {
      refuse(child, log);
      continue;
    }
    const Node* last = &child;
    while (!last->children.empty()) last = &last->children.back();
    const std::uint32_t last_line = log.file().line_of(last->span);
    for (std::uint32_t line = log.file().line_of(child.key_span); line <= last_line; ++line)
      lines_.insert(line);
    child.children.clear();
    log.error(child.key_span, "private-field",
              fmt::format("{} is about {}, which has no place in a scenario", in_quotes(child.key), *subject),
              "keep it in a file that is not shared");
  }
}

void PrivateFields::conceal(Diagnostic& diagnostic, const SourceFile& file, const Node& document) const {
  Location& at = diagnostic.location;
  // After a mistake of syntax the document ends there, and has not been searched.
  const bool is_unparsed = !diagnostic.pointer && at.line > 0;
  const bool is_private =
      is_unparsed ? ends_in_private_field(document) || has_private_key(file.text(file.line(at.line)))
                  : lines_.contains(at.line);
  if (!is_private) return;
  at.before.clear();
  at.after = " (the line may hold a private value, so it is not shown)";
  if (diagnostic.code != "private-field") at.marked = "...";
}

}  // namespace clew::dungeon
