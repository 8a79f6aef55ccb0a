#include <filesystem>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"
#include "apps/forge/pages.hpp"
#include "reports/markup.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"

namespace clew::forge {
namespace {

/// With single spaces between its words, as a browser shows it.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : trimmed(text)) {
    const bool is_blank = kBlanks.find(c) != std::string_view::npos;
    if (!is_blank || !line.ends_with(' ')) line += is_blank ? ' ' : c;
  }
  return line;
}

/// What the first sound world in `code` says of itself.
std::optional<About> about_world_in(std::string_view code, Budget& budget) {
  const ScannedScript script = scan_script(code, budget);
  for (std::size_t at = 0; at < script.tokens.size(); ++at) {
    const auto format = std::ranges::find_if(formats(), [&](const Format& one) {
      return script[at + 1].is("=") && !one.script_variable.empty() && script[at].is(one.script_variable);
    });
    if (format == formats().end()) continue;
    const std::size_t value = script[at + 2].is("Object") ? at + 6 : at + 2;  // Object.freeze(
    if (!script[value].is("{")) continue;
    const std::size_t begin = script[value].offset;
    const std::string literal(code.substr(begin, script[script[value].partner].end() - begin));
    Diagnostics ignored;
    const auto world =
        read_world("world.js",
                   {std::string(format->name),
                    {{"world.js", "const " + std::string(format->script_variable) + " = " + literal}}},
                   ignored);
    if (world) return world->about;
  }
  return std::nullopt;
}

Card card_of(std::string_view page, PageKind kind, Budget& budget) {
  Card card;
  std::optional<About> about;
  for (HtmlScanner scanner(page); const auto piece = scanner.next();) {
    if (piece->is_inside("title") && card.title.empty()) card.title = on_one_line(piece->text);
    if (piece->is_inside("script") && kind == PageKind::inlined && !about)
      about = about_world_in(piece->text, budget);
    if (!piece->opens("meta")) continue;
    const std::string_view name = piece->attribute("name");
    std::string* field = name == "clew-id"       ? &card.id
                         : name == "clew-byline" ? &card.byline
                         : name == "clew-accent" ? &card.accent
                         : name == "clew-chip"   ? &card.chip
                         : name == "description" ? &card.blurb
                                                 : nullptr;
    if (field != nullptr) *field = on_one_line(piece->attribute("content"));
  }
  card.is_green = card.chip.find("✓") != std::string::npos;
  if (!about) return card;
  const auto fill = [](std::string& field, const std::string& text) {
    if (field.empty()) field = xml_text(on_one_line(text));
  };
  fill(card.id, about->id);
  fill(card.title, about->title);
  fill(card.byline, about->byline);
  fill(card.accent, about->accent);
  fill(card.blurb, about->intro);
  return card;
}

}  // namespace

std::vector<Card> cards_of(const std::string& folder, const std::string& shelf_path, Diagnostics& diagnostics,
                           Budget& budget) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path way = fs::relative(folder, fs::absolute(shelf_path, ignored).parent_path(), ignored);
  std::vector<Card> cards;
  for (const std::string& name : names_in(folder, diagnostics)) {
    const std::string path = path_in(folder, name);
    const bool is_page = has_ending(name, {".html", ".htm"}) && !is_source(name);
    if (!is_page || name.starts_with('.') || fs::equivalent(path, shelf_path, ignored)) continue;
    budget.require();
    const auto page = read_page(path);
    if (!page)
      diagnostics.push_back(
          {Severity::warning, "unreadable", "this cannot be read, so it is not on the shelf", {path}});
    const PageKind kind = page ? kind_of_page(*page) : PageKind::hand_written;
    if (kind != PageKind::tale && kind != PageKind::inlined) continue;
    Card& card = cards.emplace_back(card_of(*page, kind, budget));
    card.path = path_in(way, name);
    const std::string stem = xml_text(fs::path(name).stem().string());
    if (card.id.empty()) card.id = stem;
    if (card.title.empty()) card.title = stem;
  }
  return cards;
}

}  // namespace clew::forge
