#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/formats/lantern/literal_parser.hpp"
#include "worlds/formats/lantern/reader.hpp"
#include "worlds/source/js_lexer.hpp"

namespace clew::lantern {
namespace {

/// One key of a guard, and the ids that go with it, as literals.
struct Clause {
  std::string key;
  std::vector<std::string> ids;
};

/// An edit, and the words that tell an author to make it. They end where the name of the action follows.
struct Change {
  Edit edit;
  std::string words;
};

std::uint32_t end_of(Span span) { return span.offset + span.length; }

Edit insertion_at(std::uint32_t offset, std::string text) { return {{offset, 0}, std::move(text)}; }

/// Whether it reads the same between the backticks of a sentence, however that is wrapped.
bool is_quotable(std::string_view text) {
  return printable(text) == text && text.find('`') == std::string_view::npos &&
         text.find("  ") == std::string_view::npos;
}

class TalePatcher final : public Patcher {
 public:
  explicit TalePatcher(const World& world) : world_(world), file_(world.sources.front()) {}

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    const Node node = node_of(action);
    const Node* old = node.find("if");
    std::vector<Change> changes;
    std::vector<std::string> fresh;
    for (const Clause& clause : clauses_of(tests)) {
      const Node* known = old != nullptr ? old->find(clause.key) : nullptr;
      const bool is_taken = known != nullptr && known->kind != Node::Kind::null;
      const bool takes_many = clause.key != "at" && clause.key != "thingAt";
      if (!takes_many && (is_taken || clause.ids.size() > (clause.key == "at" ? 1 : 2))) return std::nullopt;
      const std::string ids = fmt::format("{}", fmt::join(clause.ids, ", "));
      const std::string value = clause.ids.size() == 1 ? ids : "[" + ids + "]";
      if (known == nullptr) {
        fresh.push_back(member(clause.key, value));
      } else if (known->kind == Node::Kind::array) {
        changes.push_back(
            {addition(*known, ids), fmt::format("add `{}` to the `{}` list of", ids, clause.key)});
      } else {
        changes.push_back(
            replacement(*known, is_taken ? fmt::format("[{}, {}]", spelling_of(*known), ids) : value));
      }
    }
    if (!fresh.empty()) changes.push_back(with_clauses(node, fmt::format("{}", fmt::join(fresh, ", "))));

    Patch patch;
    std::vector<std::string> sentences;
    for (const Change& change : changes) {
      patch.edits.push_back(change.edit);
      sentences.push_back(fmt::format("{} {}", change.words, name_of(action)));
    }
    patch.description = fmt::format("{}", fmt::join(sentences, "; "));
    return patch;
  }

  std::optional<Patch> disarm(ActionId action) override {
    const Node node = node_of(action);
    const Node* effects = node.find("do");
    if (effects == nullptr) return std::nullopt;
    return Patch{
        fmt::format("change the `do` of {}, to `[]`, since no use of it is harmless", name_of(action)),
        {{value_of(*effects), "[]"}}};
  }

 private:
  /// Parses the action's own text again, and no more of the file.
  Node node_of(ActionId action) {
    Node node = member_at(file_, world_.actions[action].source.offset);
    is_json_ = !node.children.empty() && file_.text(node.children.front().key_span).starts_with('"');
    return node;
  }

  // Many exits of one name may share a line, so an exit is named with its room.
  [[nodiscard]] std::string name_of(ActionId id) const {
    const Action& action = world_.actions[id];
    const std::uint32_t line = file_.line_of(action.source);
    if (action.object) return fmt::format("{}, line {}", in_quotes(action.label), line);
    const Test& here = action.offered.front();
    return fmt::format("the exit {} of {}, line {}",
                       in_quotes(action.label.substr(action.label.find(' ') + 1)),
                       in_quotes(world_.domain(here.variable)[here.values.front()].id), line);
  }

  [[nodiscard]] std::vector<Clause> clauses_of(const Condition& tests) const {
    std::vector<Clause> clauses;
    const auto add = [&](const char* key, const std::string& id) {
      const auto known = std::ranges::find(clauses, key, &Clause::key);
      (known != clauses.end() ? *known : clauses.emplace_back(Clause{key})).ids.push_back(literal(id));
    };
    for (const Test& test : tests) {
      const Variable& variable = world_.variables[test.variable];
      const DomainValue& value = world_.domain(test.variable)[test.values.front()];
      if (variable.role == Role::room) {
        add("at", value.id);
      } else if (variable.role == Role::flag) {
        add(test.values.front() == 1 ? "flag" : "noflag", variable.id);
      } else if (value.kind == DomainValue::Kind::carried) {
        add(test.negated ? "lacks" : "has", variable.id);
      } else {
        add("thingAt", variable.id);
        add("thingAt", value.id);
      }
    }
    return clauses;
  }

  [[nodiscard]] std::string literal(const std::string& id) const {
    if (!is_json_ && is_quotable(id) && id.find_first_of("'\\") == std::string::npos) return "'" + id + "'";
    std::string text;
    for (const char c : nlohmann::json(id).dump(-1, ' ', printable(id) != id)) {
      const bool needs_escape = c == '`' || (c == ' ' && text.ends_with(' '));
      text += needs_escape ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
    }
    return text;
  }

  [[nodiscard]] std::string member(const std::string& key, const std::string& value) const {
    return is_json_ ? fmt::format("\"{}\": {}", key, value) : fmt::format("{}: {}", key, value);
  }

  /// A string or a null as it was typed, or plainly if that cannot be quoted.
  [[nodiscard]] std::string spelling_of(const Node& node) const {
    const std::string_view typed = file_.text(value_of(node));
    if (is_quotable(typed)) return std::string(typed);
    return node.kind == Node::Kind::string ? literal(node.text) : "null";
  }

  /// Gives another value to a member that is a string or a null.
  [[nodiscard]] Change replacement(const Node& old, const std::string& value) const {
    const Span span = value_of(old);
    std::string lead(file_.text({old.key_span.offset, span.offset - old.key_span.offset}));
    if (!is_quotable(lead)) lead = member(old.key, "");
    return {{span, value}, fmt::format("change `{0}{1}` to `{0}{2}` in", lead, spelling_of(old), value)};
  }

  /// Gives an exit or a handler `clauses` whose keys its guard lacks.
  [[nodiscard]] Change with_clauses(const Node& node, const std::string& clauses) const {
    const Node* old = node.find("if");
    if (old != nullptr && old->kind == Node::Kind::object)
      return {addition(*old, clauses), fmt::format("add `{}` to the `if` of", clauses)};
    const std::string guard = is_json_ ? "{" + clauses + "}" : "{ " + clauses + " }";
    if (old != nullptr) return replacement(*old, guard);
    const std::string whole = member("if", guard);
    const Node* to = node.find("to");
    return {to != nullptr ? insertion_at(end_of(value_of(*to)), ", " + whole)
                          : insertion_at(node.children.front().key_span.offset, whole + ", "),
            fmt::format("add `{}` to", whole)};
  }

  /// Adds `text` as the last item of a list or an object.
  [[nodiscard]] Edit addition(const Node& container, const std::string& text) const {
    if (container.children.empty()) return insertion_at(end_of(container.span), text);
    return insertion_at(end_of(extent(end_of(container.span), false)), ", " + text);
  }

  /// All that follows a member's colon, with any brackets around it.
  [[nodiscard]] Span value_of(const Node& member) const {
    const std::uint32_t after_key = end_of(member.key_span);
    const Span colon = js::Lexer(file_.text().substr(after_key)).next().span;
    return extent(after_key + end_of(colon), true);
  }

  /// The tokens from `offset` up to the bracket that closes around them or, for one item, up to a comma.
  /// A last comma is left out.
  [[nodiscard]] Span extent(std::uint32_t offset, bool is_one_item) const {
    js::Lexer lexer(file_.text().substr(offset));
    js::Token token = lexer.next();
    Span span{offset + token.span.offset, 0};
    for (int depth = 0; token.kind != js::Token::Kind::end; token = lexer.next()) {
      if (token.is("[") || token.is("{") || token.is("(")) ++depth;
      if ((token.is("]") || token.is("}") || token.is(")")) && --depth < 0) break;
      if (!token.is(",")) span.length = offset + end_of(token.span) - span.offset;
      if (token.is(",") && is_one_item && depth == 0) break;
    }
    return span;
  }

  const World& world_;
  const SourceFile& file_;
  bool is_json_ = false;  ///< Of the node in hand.
};

}  // namespace

std::unique_ptr<Patcher> make_patcher(const World& world) { return std::make_unique<TalePatcher>(world); }

}  // namespace clew::lantern
