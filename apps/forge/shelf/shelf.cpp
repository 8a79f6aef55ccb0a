#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"
#include "clew/clew.hpp"
#include "reports/lists.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::forge {
namespace {

/// One tale. The fields that its page lends are as HTML writes text: "&amp;" stands for "&". Any may be
/// empty.
struct Card {
  std::string path;  ///< Of the page, from the shelf's folder.
  std::string id;
  std::string title;
  std::string byline;
  std::string accent;
  std::string blurb;
  std::string chip;
  bool is_green = false;
};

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

/// Keeps character references, which cannot be markup, and escapes all that can.
std::string as_text(std::string_view html) {
  std::string text;
  for (const char c : printable(html))
    text += c == '<' || c == '>' || c == '"' ? xml_text({&c, 1}) : std::string(1, c);
  return text;
}

std::string link_to(std::string_view path) {
  std::string link;
  for (const char c : path)
    link +=
        is_alnum_or(c, "-._~/") ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return link;
}

/// Hills, stars and one lit house, the same for the same `name`.
std::string vignette_of(const std::string& name) {
  const std::vector<unsigned char> bytes(name.begin(), name.end());  // The same where `char` is unsigned.
  std::seed_seq seed(bytes.begin(), bytes.end());
  std::minstd_rand dice(seed);
  const auto roll = [&](int least, int most) {
    return least + static_cast<int>(dice() % static_cast<unsigned>(most - least + 1));
  };
  std::string svg =
      R"(<svg class="view" viewBox="0 0 360 130" preserveAspectRatio="xMidYMax slice" aria-hidden="true">)";
  svg += R"(<path class="stars" d=")";
  for (int star = 0; star < 16; ++star) {
    const int x = star * 22 + roll(4, 22);
    svg += fmt::format("M{} {}h.1", x, roll(8, 62));
  }
  const int house = roll(60, 300);
  const int moon = (house + roll(110, 170) - 50) % 280 + 40;
  svg += fmt::format(R"("/><circle class="moon" cx="{}" cy="{}" r="11"/>)", moon, roll(24, 38));
  constexpr int kGround = 100;
  for (const int depth : {0, 1, 2}) {
    // The middle ridge is level under the house.
    int x = depth == 1 ? house - 360 : roll(-90, -1);
    int y = kGround;
    svg += fmt::format(R"(<path class="ridge{}" d="M{} 131V{})", depth, x, y);
    while (x < 360) {
      x += 90;
      const int next = depth == 0   ? roll(52, 92)
                       : depth == 2 ? roll(108, 126)
                       : x == house ? kGround
                                    : roll(86, 112);
      svg += fmt::format("C{0} {1} {0} {2} {3} {2}", x - 45, y, next, x);
      y = next;
    }
    svg += R"(V131z"/>)";
  }
  return svg +
         fmt::format(
             R"svg(<g transform="translate({0} {1})"><path class="house" d="M-10 4v-{2}h-3l13-11 13 11h-3v{2}z"/>)svg"
             R"(<rect class="window" x="-2.5" y="-{3}" width="5" height="7" rx="1"/></g></svg>)",
             house, kGround, 14 + house % 3 * 6, 8 + house % 3 * 6);
}

std::string paragraph(const char* kind, const std::string& html) {
  return html.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", kind, as_text(html));
}

std::string card_html(const Card& card) {
  return fmt::format(
      "<li class=\"card\" data-id=\"{}\"{}>\n{}\n<h2><a href=\"{}\">{}</a></h2>\n{}{}<footer>{}<p "
      "class=\"mark\"></p></footer>\n</li>\n",
      as_text(card.id),
      is_plain_colour(card.accent) ? fmt::format(" style=\"--accent: {}\"", card.accent) : "",
      vignette_of(card.id), link_to(card.path), as_text(card.title), paragraph("byline", card.byline),
      paragraph("blurb", card.blurb), paragraph(card.is_green ? "chip green" : "chip", card.chip));
}

}  // namespace

Shelf make_shelf(const std::string& title, const std::string& folder, const std::string& path,
                 Diagnostics& diagnostics, Budget& budget) {
  const std::vector<Card> cards = cards_of(folder, path, diagnostics, budget);
  if (cards.empty() && !has_errors(diagnostics)) {
    diagnostics.push_back(file_error(folder, "empty-shelf", "this folder holds no forged page"));
    diagnostics.back().hint = "forge its tales first: clew forge WORLD...";
  }
  std::string items;
  for (const Card& card : cards) items += card_html(card);
  return {fmt::format(fmt::runtime(embedded("apps/forge/shelf/shelf.html")), fmt::arg("version", version()),
                      fmt::arg("title", xml_text(title)), fmt::arg("count", counted(cards.size(), "tale")),
                      fmt::arg("cards", items), fmt::arg("style", embedded("apps/forge/shelf/shelf.css")),
                      fmt::arg("script", embedded("apps/forge/shelf/shelf.js"))),
          cards.size()};
}

}  // namespace clew::forge
