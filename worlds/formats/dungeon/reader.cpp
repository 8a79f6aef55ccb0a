#include "worlds/formats/dungeon/reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/compiler.hpp"
#include "worlds/formats/dungeon/document/document.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/source/js_lexer.hpp"
#include "worlds/source/words.hpp"

namespace clew::dungeon {
namespace {

using Lines = std::set<std::uint32_t>;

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

/// A scenario is public: it says nothing of whose cards are used, what they cost or where they are kept. This
/// refuses each such field under `node`, empties it so that no other diagnostic quotes it, and notes its
/// lines.
void refuse_private_fields(Node& node, DiagnosticLog& log, Lines& lines) {
  for (Node& child : node.children) {
    log.heed_limits();
    const auto subject = private_subject(child.key);
    if (!subject) {
      refuse_private_fields(child, log, lines);
      continue;
    }
    const Node* last = &child;
    while (!last->children.empty()) last = &last->children.back();
    const std::uint32_t last_line = log.file().line_of(last->span);
    for (std::uint32_t line = log.file().line_of(child.key_span); line <= last_line; ++line)
      lines.insert(line);
    child.children.clear();
    log.error(child.key_span, "private-field",
              fmt::format("{} is about {}, which has no place in a scenario", in_quotes(child.key), *subject),
              "keep it in a file that is not shared");
  }
}

/// Takes the quoted line out of `diagnostic` if it may show the value of a private field.
void conceal(Diagnostic& diagnostic, const SourceFile& file, const Node& document, const Lines& lines) {
  Location& at = diagnostic.location;
  // After a mistake of syntax the document ends there, and has not been searched.
  const bool is_unparsed = !diagnostic.pointer && at.line > 0;
  const bool is_private =
      is_unparsed ? ends_in_private_field(document) || has_private_key(file.text(file.line(at.line)))
                  : lines.contains(at.line);
  if (!is_private) return;
  at.before.clear();
  at.after = " (the line may hold a private value, so it is not shown)";
  if (diagnostic.code != "private-field") at.marked = "...";
}

/// Whether it has several of a scenario's sections, even if others are missing or its syntax is broken.
bool claims_text(std::string_view text) {
  if (text.starts_with("```")) text.remove_prefix(std::min(text.find('\n'), text.size()));
  // The lexer reads on through comments and bad quotes, which are then refused as a scenario's mistakes.
  js::Lexer lexer(text);
  js::Token before = lexer.next();
  if (!before.is("{")) return false;
  std::set<std::string> sections;
  // These are no other format's keys, so they count even where a lost bracket has moved them, and twice where
  // not.
  std::set<std::string> telltales;
  int depth = 1;
  for (js::Token token = lexer.next(); token.kind != js::Token::Kind::end;
       before = std::exchange(token, lexer.next())) {
    if (token.is("{") || token.is("[")) ++depth;
    if (token.is("}") || token.is("]")) --depth;
    if (!token.is(":")) continue;
    const bool is_telltale = is_among(
        before.text, {"turn_structure", "automa_protocol", "encounter_cards", "gate_floors", "lair_roll"});
    if (is_telltale) telltales.insert(before.text);
    if (depth == 1 && (is_telltale || is_among(before.text, {"identity", "mode", "zones", "keywords", "boss",
                                                             "trackers", "references", "simulation"})))
      sections.insert(before.text);
    if (sections.size() + telltales.size() >= 3) return true;
  }
  return false;
}

World read(const Reading& reading) {
  DiagnosticLog& log = reading.log;
  Node document;
  bool is_parsed = false;
  Lines private_lines;
  // Nothing is reported once this function has returned.
  log.amend_with([&](Diagnostic& diagnostic, Span at) {
    if (is_parsed) diagnostic.pointer = pointer_at(document, at);
    conceal(diagnostic, log.file(), document, private_lines);
  });
  parse_document(log, document);
  is_parsed = true;
  refuse_private_fields(document, log, private_lines);
  refuse_repeated_keys(document, log);
  const std::size_t earlier = reading.diagnostics.size();
  for (const Setting& setting : reading.options.settings) {
    if (const auto bad = apply_setting(setting, document))
      reading.diagnostics.push_back(
          {Severity::error, "bad-parameter", bad->message, {log.file().path()}, bad->hint});
  }
  if (reading.diagnostics.size() > earlier) return {};
  Loader loader(log);
  loader.load(document);
  if (log.failed()) return {};
  World world = compile(loader.scenario, log);
  world.invariants = std::move(loader.invariants);
  return world;
}

std::vector<Format::Code> codes() {
  constexpr std::string_view kOpenGate =
      "Follow the reasons to what the gate needs, and give the Party a way to bring that about.";
  constexpr std::string_view kFeedReserve =
      "Change what is revealed or when cards can be cast; or, if it is meant, let the Dungeon pass with "
      "\"when_starved\": \"pass\".";
  return {{"gate-impassable", "No game passes a gate", "A gate on the way to the win can never be passed.",
           kOpenGate, "gates"},
          {"limits-too-tight", "The limits are too tight",
           "The gates can be passed, but never within the life or the rounds allowed.",
           "Allow more life or rounds, or ask less at the gates.", "gates"},
          {"gate-locks", "A gate can be locked for good",
           "After this move a gate can never be passed, however long the Party lasts.", kOpenGate, "gates"},
          {"tracker-sticks", "A tracker can stick",
           "After this move a tracker can never change again, and that locks a gate.",
           "Add an effect that moves the tracker off that value, or keep it from getting there.", "gates"},
          {"late-lock", "A gate may be locked for good",
           "This move can put the win out of reach, but no game was found that gets so far before a limit.",
           kOpenGate},
          {"tracker-out-of-range", "A tracker can leave its range",
           "An effect can push a tracker past its least or greatest value.",
           "Widen the range, or give the effect a condition.", "trackers"},
          {"reserve-starves", "The Reserve can starve",
           "The Dungeon can be made to cast while its Reserve is empty.", kFeedReserve, "reserve"},
          {"reserve-clogs", "The Reserve can clog", "The Reserve can fill with cards that cannot be cast.",
           kFeedReserve, "reserve"},
          {"dead-gate", "A gate can never be passed", "In no game are this gate's conditions all met.",
           kOpenGate, "gates"},
          {"dead-card", "A card can never be cast", "In no game can the Dungeon cast this card.",
           "Give the player a way to meet what it needs, or remove it if it is left over.", "cards"}};
}

}  // namespace

Format format() {
  return {.name = "dungeon",
          .title = "Living Dungeon",
          .noun = "scenario",
          .help = "a Living Dungeon scenario (.json)",
          .help_for_many = "Living Dungeon scenarios (.json)",
          .extensions = {".json"},
          .claims_text = claims_text,
          // Its path says no more than that it is JSON, as another format's may.
          .text_outweighs_extension = true,
          .takes = {.settings = true},
          .read = read,
          .starter = "worlds/formats/dungeon/starter/dungeon.json",
          .codes = codes()};
}

}  // namespace clew::dungeon
