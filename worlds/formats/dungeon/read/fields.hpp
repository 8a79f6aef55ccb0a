#pragma once

// Takes typed values out of a document, and complains of those that are missing or wrong.
//
// A null node stands for something that is absent or has been complained of. Every function passes it on
// without a word, so one mistake draws one error.

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_set>
#include <vector>

#include "worlds/source/complaints.hpp"
#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/source/node.hpp"

namespace clew::dungeon {

/// The most that a life total, an amount or the length of a list may be.
inline constexpr int kLargest = 1000;

/// The objects of one kind that others may refer to.
struct IdIndex {
  std::string_view noun;
  std::string_view code;  ///< For a reference to none of them.
  std::map<std::string, std::size_t, std::less<>> positions;
  bool is_whole = true;  ///< If not, a reference may be to one that could not be read.

  void add(const Named& named, std::size_t position);
};

class Form {
 public:
  explicit Form(Complaints& complaints) : complaints_(complaints) {}

  /// Keys must outlive the form.
  const Node* need(const Node* object, std::string_view key, std::string_view code = "missing-key");
  /// An optional member. JSON's null counts as absent.
  const Node* may(const Node* object, std::string_view key);
  /// An optional member that changes the model, so that a slip in its key must not pass for an unknown field.
  const Node* option(const Node* object, std::string_view key);

  const Node* object(const Node* node);
  const Node* list(const Node* node);
  /// The entries of a list, with null for each that is no object.
  std::vector<const Node*> objects(const Node* node);
  /// The same, for objects that `index` will hold.
  std::vector<const Node*> objects(const Node* node, IdIndex& index);
  /// Of a list of strings.
  std::vector<const Node*> strings(const Node* node);

  std::optional<int> number(const Node* node, int least, int most, std::string_view code = "out-of-range");
  std::optional<bool> truth(const Node* node);
  std::optional<std::string> text_or_blank(const Node* node);
  std::optional<std::string> text(const Node* node);
  /// A string or a list of them, as lines.
  std::optional<std::string> prose_or_blank(const Node* node);
  std::string prose(const Node* node, std::string_view code = "empty-text");
  /// The position of a string among `words`.
  std::optional<std::size_t> choice(const Node* node, std::initializer_list<std::string_view> words,
                                    std::string_view code = "bad-value");
  /// The same, where `words` name the enumerators in order.
  template <class Enum>
  requires std::is_enum_v<Enum> Enum choice(const Node* node, std::initializer_list<std::string_view> words,
                                            Enum otherwise) {
    const auto position = choice(node, words);
    return position ? static_cast<Enum>(*position) : otherwise;
  }

  /// Declares the id of an object, which is also its name if it has none.
  Named identified(const Node* object);
  /// The same for one that must have a name.
  Named named(const Node* object);
  std::optional<std::size_t> resolve(const Node* reference, const IdIndex& index);

  void error(const Node& at, std::string_view code, std::string message, std::string hint = "");
  void warn(const Node& at, std::string_view code, std::string message, std::string hint = "");

  /// Reports what can be judged only once everything is read: ids, references, and keys that are absent.
  void finish();

 private:
  struct Absence {
    const Node* object;
    std::string_view key;
    std::string_view code;  ///< Empty for an option.
  };
  struct Dangling {
    const Node* reference;
    std::string_view noun;
    std::string_view code;
    std::string hint;
  };

  const Node* member(const Node* object, std::string_view key);
  const Node* of_kind(const Node* node, Node::Kind kind, std::string_view wanted);
  /// Gives the ids that the objects with bad ones were probably meant to have.
  std::vector<std::string> judge_ids();
  void report(const Absence& absence);

  Complaints& complaints_;
  std::unordered_set<const Node*> known_;
  std::vector<Absence> absences_;
  std::vector<const Node*> identified_;
  std::vector<Dangling> dangling_;
};

}  // namespace clew::dungeon
