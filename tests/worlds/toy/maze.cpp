// A whole format, to copy when you add one. A maze is a file with one statement a line:
//
//     room hall                     the first room is the start
//     thing key hall                a thing, and where it lies
//     exit hall out garden key      from, direction, to, and perhaps a thing that it needs
//     win garden

#include "tests/worlds/toy/maze.hpp"

#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/name_table.hpp"

namespace clew::maze {
namespace {

/// A span lets errors, findings and fixes point at the author's own line.
struct Word {
  std::string text;
  Span at;
};
using Statement = std::vector<Word>;

std::vector<Statement> statements_of(const SourceFile& file) {
  std::vector<Statement> statements;
  for (std::uint32_t number = 1; number <= file.line_count(); ++number) {
    Statement words;
    std::uint32_t offset = file.line(number).offset;
    for (const std::string& text : split(file.text(file.line(number)), ' ')) {
      const auto length = static_cast<std::uint32_t>(text.size());
      if (length > 0) words.push_back({text, {offset, length}});
      offset += length + 1;
    }
    if (!words.empty()) statements.push_back(words);
  }
  return statements;
}

class MazeReader {
 public:
  explicit MazeReader(DiagnosticLog& log) : log_(log) {}

  World read() && {
    const std::vector<Statement> statements = statements_of(log_.file());
    add_rooms(statements);
    for (const Statement& words : statements) {
      if (is(words, "thing", 2)) {
        add_thing(words[1], words[2]);
      } else if (is(words, "exit", 3) || is(words, "exit", 4)) {
        add_exit(words);
      } else if (is(words, "win", 1)) {
        world_.endings.push_back({.id = "win", .won = true, .when = {in(words[1])}, .source = words[0].at});
      } else if (!is(words, "room", 1)) {
        log_.error(words[0].at, "syntax", "this is not a statement",
                   "write 'room', 'thing', 'exit' or 'win'");
      }
    }
    return std::move(world_);
  }

 private:
  static bool is(const Statement& words, std::string_view keyword, std::size_t operands) {
    return words[0].text == keyword && words.size() == operands + 1;
  }

  /// After an error the world is thrown away, so any position will do. Reading on finds the other mistakes.
  Value look_up(const NameTable& table, const std::string& noun, const Word& name) {
    if (const auto position = table.find(name.text)) return *position;
    log_.error(name.at, "unknown-" + noun, "there is no " + noun + " " + in_quotes(name.text),
               log_.suggest(name.text, table.names()));
    return 0;
  }

  Test in(const Word& room) { return equals(player_, look_up(rooms_, "room", room), room.at); }
  [[nodiscard]] Value carried() const { return static_cast<Value>(rooms_.names().size()); }

  /// From a variable's role, clew knows how to word it, draw it and name it in a goal.
  void add_rooms(const std::vector<Statement>& statements) {
    player_ = add_variable(world_, {"room", "the room", Role::room}, Domain());
    Domain& rooms = world_.domains.back();
    for (const Statement& words : statements) {
      const auto room = static_cast<Value>(rooms.size());
      if (!is(words, "room", 1) || !rooms_.add(words[1].text, room)) continue;
      rooms.push_back({words[1].text, "the " + words[1].text});
      // clew warns of each feature that no game meets.
      world_.features.add(room_feature(player_, room, words[1].text, words[1].at));
    }
    if (rooms.empty()) log_.give_up({}, "syntax", "a maze needs a room");
  }

  void add_thing(const Word& name, const Word& home) {
    const Domain places = joined(world_.domain(player_), {{"inv", "carried", DomainValue::Kind::carried}});
    const Value start = look_up(rooms_, "room", home);
    const VariableId thing =
        add_variable(world_, {name.text, "the " + name.text, Role::place}, places, start);
    things_.add(name.text, index_of(thing));
    world_.actions.add({.label = "take " + name.text,
                        .offered = {equals(player_, start, home.at), equals(thing, start, home.at)},
                        .cases = {certain({}, {assign(thing, carried(), name.at)}, name.at)},
                        .object = thing,
                        .source = name.at});
  }

  void add_exit(const Statement& words) {
    const Span at = words[0].at;
    Action go{.label = "go " + words[2].text, .offered = {in(words[1])}, .source = at};
    const Step walk = assign(player_, look_up(rooms_, "room", words[3]), words[3].at);
    Condition lock;
    if (words.size() > 4)
      lock = {equals(static_cast<VariableId>(look_up(things_, "thing", words[4])), carried(), words[4].at)};
    go.cases = {certain(lock, {walk}, at)};
    world_.actions.add(std::move(go));
  }

  DiagnosticLog& log_;
  World world_;
  VariableId player_{};
  NameTable rooms_;
  NameTable things_;
};

}  // namespace

Format format() {
  return {.name = "maze", .extensions = {".maze"}, .read = [](const Reading& reading) {
            return MazeReader(reading.log).read();
          }};
}

}  // namespace clew::maze
