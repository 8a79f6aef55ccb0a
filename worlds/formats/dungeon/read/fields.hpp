#pragma once

// Takes typed values out of a document, and reports those that are missing or wrong.

#include <unordered_set>

#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/source/field_reader.hpp"
#include "worlds/source/name_table.hpp"

namespace clew::dungeon {

/// The most that a life total, an amount or the length of a list may be.
inline constexpr int kLargest = 1000;

/// The objects of one kind that others may refer to.
struct IdIndex : NameTable {
  std::string_view noun;
  std::string_view code;  ///< For a reference to none of them.

  void declare(const Named& named, std::size_t position) {
    if (named.id.empty()) is_whole = false;
    if (!named.id.empty()) add(named.id, position);
  }
};

/// What can be judged only once everything is read: ids, references, and keys that are absent.
class Fields : public FieldReader {
 public:
  using FieldReader::FieldReader;
  void finish();

 private:
  friend class Field;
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

  void wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) override;
  /// Gives the ids that the objects with bad ones were probably meant to have.
  std::vector<std::string> judge_ids();
  void report(const Absence& absence);

  std::unordered_set<const Node*> known_;
  std::vector<Absence> absences_;
  std::vector<const Node*> identified_;
  std::vector<Dangling> dangling_;
};

/// A value of the document; or none, for one that is absent or has drawn an error. None is passed on without
/// a word, so one mistake draws one error.
class Field {
 public:
  Field() = default;
  Field(Fields* fields, const Node* node) : fields_(fields), node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  const Node* operator->() const { return node_; }
  [[nodiscard]] bool is(Node::Kind kind) const { return has_kind(node_, kind); }
  [[nodiscard]] Span span(Span otherwise = {}) const { return node_ != nullptr ? node_->span : otherwise; }
  [[nodiscard]] std::string typed() const { return node_ != nullptr ? node_->text : ""; }
  [[nodiscard]] std::vector<Field> children() const;

  /// Keys must outlive the Fields.
  Field need(std::string_view key, std::string_view code = "missing-key") const;
  /// An optional member. JSON's null counts as absent.
  Field may(std::string_view key) const { return {fields_, unless_null(member(key))}; }
  /// An optional member that changes the model, so that a slip in its key must not pass for an unknown field.
  Field option(std::string_view key) const { return need(key, "") ? may(key) : Field(); }

  Field object() const { return as(Node::Kind::object, "an object"); }
  Field string() const { return as(Node::Kind::string, "a string"); }
  /// A string that is not blank.
  Field text() const;
  Field list() const;
  /// The entries of a list, with none for each that is no object. `index` is to hold them.
  std::vector<Field> objects(IdIndex* index = nullptr) const;
  /// Of a list of texts.
  std::vector<Field> texts() const;

  std::optional<int> number(int least, int most = kLargest, std::string_view code = "out-of-range") const;
  bool truth() const { return as(Node::Kind::boolean, "true or false") && node_->truth; }
  /// A string or a list of them, as lines. Without a `code`, it may be blank.
  std::string prose(std::string_view code = "empty-text") const;
  std::string prose_or_blank() const { return prose(""); }
  /// The position of a string among `words`.
  std::optional<std::size_t> choice(std::initializer_list<std::string_view> words,
                                    std::string_view code = "bad-value") const;
  /// The same, where `words` name the enumerators in order.
  template <class Enum>
  Enum enumerator(std::initializer_list<std::string_view> words, Enum otherwise,
                  std::string_view code = "bad-value") const {
    return static_cast<Enum>(choice(words, code).value_or(static_cast<std::size_t>(otherwise)));
  }

  /// Declares the id of an object, which is also its name if it has none.
  Named identified() const;
  /// The same for one that must have a name.
  Named named() const {
    need("name").text();
    return identified();
  }
  std::optional<std::size_t> resolve(const IdIndex& index) const;

  // There must be a value for these.
  [[nodiscard]] DiagnosticLog& log() const { return fields_->log(); }
  void error(std::string_view code, std::string message, std::string hint = "") const {
    log().error(node_->span, code, std::move(message), std::move(hint));
  }
  void warn(std::string_view code, std::string message, std::string hint = "") const {
    log().warn(node_->span, code, std::move(message), std::move(hint));
  }

 private:
  [[nodiscard]] const Node* member(std::string_view key) const;
  Field as(Node::Kind kind, std::string_view expected) const {
    return {fields_, node_ != nullptr ? fields_->of_kind(node_, kind, expected) : nullptr};
  }

  Fields* fields_ = nullptr;
  const Node* node_ = nullptr;
};

}  // namespace clew::dungeon
