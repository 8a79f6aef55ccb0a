#pragma once

// From the file to a Database. loader.cpp takes the fields and resolves the names; routes.cpp and
// built_ins.cpp check the whole.

#include "worlds/formats/cave/database.hpp"
#include "worlds/invariant.hpp"
#include "worlds/source/field_reader.hpp"

namespace clew::cave {

/// What is wrong gives a harmless value. A field that is left out, or null, gives that value in silence.
class Fields : public FieldReader {
 public:
  using Keys = std::vector<std::string_view>;
  using FieldReader::FieldReader;

  /// `node`, if it is a map, or else an empty one. A key that seems a slip for one that is `needed` or
  /// `optional` is an error, and is then found under that name. `of_others` is for any other strange key.
  const Node& record(const Node* node, const Keys& needed, const Keys& optional = {},
                     Severity of_others = Severity::warning);
  std::span<const Node> list(const Node* node) {
    return children(unless_null(node), Node::Kind::array, "a list");
  }
  /// The members of an `!!omap`, or of a plain map, with no key twice.
  std::vector<const Node*> entries(const Node* node, std::size_t most);

  /// Whether `node` is a string that is not empty. Null is an error here.
  bool is_name(const Node* node);
  std::string text(const Node* node) {
    return is(unless_null(node), Node::Kind::string, "text") ? node->text : "";
  }
  std::vector<std::string> texts(const Node* node);
  bool truth(const Node* node);
  /// `least` after an error. Null is one here.
  int whole(const Node* node, int least, int most, std::string_view subject = "this");

 private:
  void wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) override;
};

/// The database in the file of `log`. Unless there is an error, it keeps every promise in database.hpp, and
/// those of check_routes(). May throw DiagnosticLog::GaveUp.
[[nodiscard]] Database load(DiagnosticLog& log);

/// The locations that have drawn an error already, and whose travel rules cannot be relied on.
using Garbled = IdVector<LocationId, bool>;

/// Every move must end, in limbo or in a room that describes itself. So a forced room has only `goto` among
/// the rules that it can come to, and a special move has the rooms and objects that it needs. `section` is
/// where the locations begin.
void check_routes(const Database& database, const Garbled& garbled, Span section, DiagnosticLog& log);

struct KnownState {
  std::string_view label;
  std::string_view words;
};

/// Each state of the object that a rule tests or brings about.
[[nodiscard]] std::span<const KnownState> known_states(std::string_view object);

/// Reports each built-in id that the cave needs and lacks. A small cave may leave out a whole puzzle,
/// but not part of one, and not under another id. One with most of the game's objects needs every id. `root`
/// is the file's tree, and `database` has drawn no error.
void check_built_ins(const Database& database, const Node& root, DiagnosticLog& log);

/// What load() made sure of, with counts, and the census of rooms that no chain of `goto` rules reaches.
[[nodiscard]] std::vector<Invariant> invariants_of(const Database& database);

}  // namespace clew::cave
