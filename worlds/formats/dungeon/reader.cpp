#include "worlds/formats/dungeon/reader.hpp"

#include <set>
#include <utility>

#include "worlds/formats/dungeon/compile/compile.hpp"
#include "worlds/formats/dungeon/document/json.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/formats/dungeon/document/privacy.hpp"
#include "worlds/formats/dungeon/document/settings.hpp"
#include "worlds/formats/dungeon/words.hpp"
#include "worlds/source/js_lexer.hpp"

namespace clew::dungeon {
namespace {

class SilentPatcher final : public Patcher {
 public:
  std::optional<Patch> guard(ActionId /*action*/, const Condition& /*tests*/) override {
    return std::nullopt;
  }
  std::optional<Patch> disarm(ActionId /*action*/) override { return std::nullopt; }
};

bool apply_settings(const ReadOptions& options, const SourceFile& file, Node& document,
                    Diagnostics& diagnostics) {
  bool are_applied = true;
  for (const Setting& setting : options.settings) {
    if (auto bad = apply_setting(setting, document)) {
      diagnostics.push_back(file_error(file.path(), "bad-parameter", std::move(bad->message)));
      diagnostics.back().hint = std::move(bad->hint);
      are_applied = false;
    }
  }
  return are_applied;
}

}  // namespace

bool claims_text(std::string_view text) {
  if (text.starts_with("```")) text.remove_prefix(std::min(text.find('\n'), text.size()));
  // Lantern's lexer reads on through comments and bad quotes, which are then refused as a scenario's
  // mistakes.
  lantern::Lexer lexer(text);
  lantern::Token before = lexer.next();
  if (!before.is("{")) return false;
  std::set<std::string> sections;
  // These are no other format's keys, so they count even where a lost bracket has moved them, and twice where
  // not.
  std::set<std::string> telltales;
  int depth = 1;
  for (lantern::Token token = lexer.next(); token.kind != lantern::Token::Kind::end;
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

std::optional<World> read(SourceFile file, const ReadOptions& options, Diagnostics& diagnostics) {
  Node document;
  Complaints complaints(file, options.budget);
  PrivateFields private_fields;
  std::optional<Loaded> loaded;
  std::optional<World> world;
  try {
    parse_document(complaints, document);
    complaints.point_with([&](Span at) { return pointer_at(document, at); });
    private_fields.refuse(document, complaints);
    refuse_repeated_keys(document, complaints);
    if (apply_settings(options, file, document, diagnostics)) loaded = load(document, complaints);
    if (loaded) world = compile(loaded->scenario, &complaints);
  } catch (const Complaints::GaveUp&) {
    loaded.reset();
  }
  const std::size_t first = diagnostics.size();
  complaints.hand_over(diagnostics);
  for (std::size_t i = first; i < diagnostics.size(); ++i)
    private_fields.conceal(diagnostics[i], file, document);
  if (!loaded) return std::nullopt;

  world->invariants = std::move(loaded->invariants);
  world->sources.push_back(std::move(file));
  return world;
}

std::unique_ptr<Patcher> make_patcher(const World& /*model*/) { return std::make_unique<SilentPatcher>(); }

}  // namespace clew::dungeon
