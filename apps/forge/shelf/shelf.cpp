#include <fmt/format.h>

#include <random>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "clew/clew.hpp"
#include "reports/markup.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace {

/// Keeps character references, which cannot be markup, and escapes all that can.
std::string as_text(std::string_view html) {
  std::string text;
  for (const char c : printable(html)) {
    if (c == '<' || c == '>' || c == '"') {
      text += xml_text({&c, 1});
    } else {
      text += c;
    }
  }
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

std::string as_shelf(const std::string& title, const std::vector<Card>& cards) {
  std::string items;
  for (const Card& card : cards) items += card_html(card);
  return fmt::format(fmt::runtime(embedded("apps/forge/shelf/shelf.html")), fmt::arg("version", version()),
                     fmt::arg("title", xml_text(title)), fmt::arg("count", counted(cards.size(), "tale")),
                     fmt::arg("cards", items), fmt::arg("style", embedded("apps/forge/shelf/shelf.css")),
                     fmt::arg("script", embedded("apps/forge/shelf/shelf.js")));
}

}  // namespace clew::forge
