#include "worlds/formats/lantern/reader.hpp"

#include <algorithm>
#include <array>

#include "worlds/formats/lantern/script.hpp"
#include "worlds/formats/lantern/tale.hpp"
#include "worlds/source/complaints.hpp"
#include "worlds/source/js_lexer.hpp"

namespace clew::lantern {

bool claims_path(std::string_view path) {
  constexpr std::array kEndings{".js", ".mjs", ".cjs", ".json"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return path.ends_with(ending); });
}

bool claims_text(std::string_view text) {
  Lexer lexer(text);
  bool has_rooms = false;
  bool has_start = false;
  Token before;
  for (Token token = lexer.next(); token.kind != Token::Kind::end;
       before = std::exchange(token, lexer.next())) {
    has_rooms |= before.text == "rooms" && token.is(":");
    has_start |= before.text == "start" && token.is(":");
    if ((has_rooms && has_start) || (before.is("WORLD") && token.is("="))) return true;
  }
  return false;
}

std::optional<World> read(SourceFile file, const ReadOptions& options, Diagnostics& diagnostics) {
  Complaints complaints(file, options.budget);
  std::optional<World> model;
  try {
    Unread unread;
    const Node world = find_world(complaints, unread);
    Shape shape(complaints, unread);
    if (shape.is(&world, Node::Kind::object, "an object with 'start', 'win' and 'rooms'")) {
      model = compile_tale(world, shape);
    }
  } catch (const Complaints::GaveUp&) {
    model.reset();
  }
  complaints.hand_over(diagnostics);
  if (!model || complaints.failed()) return std::nullopt;
  model->sources.push_back(std::move(file));
  return model;
}

}  // namespace clew::lantern
