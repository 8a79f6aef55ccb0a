#pragma once

// Which lines give a command, and in which states.
//
// Where a noun has a phrase of its own, one line does it whenever the noun is in scope, and the parser's
// memory adds nothing. Otherwise the line depends on what else is in scope, or needs `it`, or takes a
// question and its answer.

#include "worlds/formats/halfstreet/compile/layout.hpp"
#include "worlds/formats/halfstreet/compile/sentence.hpp"
#include "worlds/model/world.hpp"

namespace clew::halfstreet {

struct Wording {
  std::string line;
  Either when;
  /// If the line draws "Which ...?", the word that answers it.
  std::string answer;
};

class Naming {
 public:
  /// Adds the variable for `it` to `world`, if that can matter. `layout` must outlive this.
  Naming(const Layout& layout, World& world, const DiagnosticLog& limits);

  /// The ids of the items, then of the other encounters.
  std::vector<std::string> nouns;
  /// The nouns for which `it` can do what no phrase can. Value 0 of the variable is any other, or none.
  std::vector<std::string> remembered;
  std::optional<VariableId> it;
  /// The nouns whose commands a pending question may change in ways that the model leaves out.
  std::vector<Name> doubtful;
  /// The bare verbs of which every spelling could be taken for the answer to a question.
  std::vector<std::string> capturable;

  [[nodiscard]] Value it_value(std::string_view noun) const;
  [[nodiscard]] std::vector<Wording> wordings(const Command& command, const DiagnosticLog& limits) const;
  [[nodiscard]] std::optional<std::string> wording(std::size_t direction) const;
  /// Whether a transition for any target may be out of reach with the encounter as the target.
  [[nodiscard]] bool needs_other_targets(std::size_t encounter, const Phase& phase,
                                         const std::string& verb) const;

 private:
  /// An item or an encounter. One of each may share an id, and so be one noun.
  struct Bearer {
    Name name;
    const std::vector<std::string>* phrases;
    std::optional<std::size_t> item;
    std::optional<std::size_t> encounter;
    std::vector<Value> rooms;  ///< Where it can be in scope.
  };
  struct Mention {
    std::string phrase;
    Either when;
    std::string answer;
  };
  using Rivals = std::vector<const Bearer*>;

  [[nodiscard]] Rivals rivals_of(const Bearer& bearer, const std::string& phrase) const;
  [[nodiscard]] bool is_plain(const std::string& phrase) const;
  [[nodiscard]] bool has_own_phrase(const Bearer& bearer) const;
  [[nodiscard]] bool is_capturable(const std::string& word) const;
  [[nodiscard]] Either in_scope(const Bearer& bearer) const;
  [[nodiscard]] Condition absent(const Bearer& rival, Value room) const;
  /// It is in scope, and no rival is, or with `first` none comes before it.
  [[nodiscard]] Either unrivalled(const Bearer& bearer, const Rivals& rivals, bool first) const;
  [[nodiscard]] std::optional<Mention> by_question(const Bearer& bearer, const std::string& phrase) const;
  [[nodiscard]] std::vector<Mention> mentions_of(const std::string& noun, bool alone,
                                                 const std::function<bool(const std::string&)>& fits) const;
  void note_remote_nouns();
  [[nodiscard]] std::optional<std::string> line_for(const Sentence& wanted) const;

  const Layout& layout_;
  const Vault& vault_;
  std::vector<Bearer> bearers_;
  std::map<std::string, Rivals, std::less<>> owners_;  ///< By phrase.
  std::map<std::string, Rivals, std::less<>> by_noun_;
  std::map<std::string, Value, std::less<>> it_values_;
  /// Those on which a command can have an effect while they are out of scope.
  std::set<const Bearer*> remote_;
  Rivals contested_;  ///< Those with a phrase that a rival has too.
};

}  // namespace clew::halfstreet
