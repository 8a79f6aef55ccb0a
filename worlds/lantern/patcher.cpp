#include "worlds/lantern/patcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "support/text.hpp"
#include "worlds/lantern/lexer.hpp"
#include "worlds/lantern/script.hpp"

namespace clew::lantern {
namespace {

/// One key of a guard, and the ids that go with it.
struct Clause {
  std::string key;
  std::vector<std::string> ids;

  [[nodiscard]] bool takes_many() const { return key != "at" && key != "thingAt"; }
};

Edit insertion_after(Span span, std::string text) {
  return {{span.offset + span.length, 0}, std::move(text)};
}

class TalePatcher final : public Patcher {
 public:
  explicit TalePatcher(const Model& model) : model_(model), file_(model.sources.front()) {
    Complaints complaints(file_);
    Unread unread;
    world_ = find_world(complaints, unread);
    index(world_);
  }

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    const Node& node = node_of(action);
    const Node* old = node.find("if");
    std::vector<std::string> all;
    std::vector<std::string> fresh;
    Patch patch;
    for (const Clause& clause : clauses_of(tests)) {
      const Node* known = old != nullptr ? old->find(clause.key) : nullptr;
      if (!clause.takes_many() && (known != nullptr || clause.ids.size() > (clause.key == "at" ? 1 : 2)))
        return std::nullopt;
      const std::string ids = list(clause.ids);
      all.push_back(member(clause.key, clause.ids.size() == 1 ? ids : "[" + ids + "]"));
      if (known == nullptr) {
        fresh.push_back(all.back());
      } else if (known->kind == Node::Kind::string) {
        patch.edits.push_back({known->span, fmt::format("[{}, {}]", file_.text(known->span), ids)});
      } else {
        patch.edits.push_back(addition(*known, ids));
      }
    }
    const std::string members = fmt::format("{}", fmt::join(fresh, ", "));
    if (old == nullptr) {
      const std::string whole = member("if", is_json_ ? "{" + members + "}" : "{ " + members + " }");
      const Node* to = node.find("to");
      patch.edits.push_back(to != nullptr ? insertion_after(to->span, ", " + whole)
                                          : Edit{{node.children.front().key_span.offset, 0}, whole + ", "});
    } else if (!fresh.empty()) {
      patch.edits.push_back(addition(*old, members));
    }
    patch.description = fmt::format("add `{}` to {}", fmt::join(all, ", "), name_of(action));
    return patch;
  }

  std::optional<Patch> disarm(ActionId action) override {
    const Node* effects = node_of(action).find("do");
    if (effects == nullptr) return std::nullopt;
    const Span all{effects->span.offset, closer_of(*effects).offset + 1 - effects->span.offset};
    return Patch{fmt::format("empty the `do` of {}, since no use of it is harmless", name_of(action)),
                 {{all, "[]"}}};
  }

 private:
  void index(const Node& node) {
    for (const Node& child : node.children) {
      if (node.kind == Node::Kind::object) by_key_[child.key_span.offset] = &child;
      index(child);
    }
  }

  const Node& node_of(ActionId action) {
    const Node& node = *by_key_.at(model_.actions[action].source.offset);
    is_json_ = file_.text(node.children.front().key_span).starts_with('"');
    return node;
  }

  std::string name_of(ActionId id) {
    const Action& action = model_.actions[id];
    const std::string name =
        action.object ? in_quotes(action.label) : "the exit " + in_quotes(node_of(id).key);
    return fmt::format("{}, line {}", name, file_.line_of(action.source));
  }

  [[nodiscard]] std::vector<Clause> clauses_of(const Condition& tests) const {
    std::vector<Clause> clauses;
    const auto add = [&](const char* key, const std::string& id) {
      const auto known = std::ranges::find(clauses, key, &Clause::key);
      (known != clauses.end() ? *known : clauses.emplace_back(Clause{key})).ids.push_back(id);
    };
    for (const Test& test : tests) {
      const Variable& variable = model_.variables[test.variable];
      const DomainValue& value = model_.domain(test.variable)[test.values.front()];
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

  [[nodiscard]] std::string list(const std::vector<std::string>& ids) const {
    std::vector<std::string> literals;
    for (const std::string& id : ids) {
      const bool is_plain = printable(id) == id && id.find_first_of("'\\") == std::string::npos;
      literals.push_back(!is_json_ && is_plain ? "'" + id + "'"
                                               : nlohmann::json(id).dump(-1, ' ', !is_plain));
    }
    return fmt::format("{}", fmt::join(literals, ", "));
  }

  [[nodiscard]] std::string member(const std::string& key, const std::string& value) const {
    return is_json_ ? fmt::format("\"{}\": {}", key, value) : fmt::format("{}: {}", key, value);
  }

  /// Adds `text` as the last item of a list or an object.
  [[nodiscard]] Edit addition(const Node& container, const std::string& text) const {
    if (container.children.empty()) return insertion_after(container.span, text);
    const Node& last = container.children.back();
    return insertion_after(last.kind == Node::Kind::array ? closer_of(last) : last.span, ", " + text);
  }

  [[nodiscard]] Span closer_of(const Node& array) const {
    Lexer lexer(file_.text().substr(array.span.offset));
    for (int depth = 0;;) {
      const Token token = lexer.next();
      depth += static_cast<int>(token.is("[")) - static_cast<int>(token.is("]"));
      if (depth == 0 || token.kind == Token::Kind::end) return {array.span.offset + token.span.offset, 1};
    }
  }

  const Model& model_;
  const SourceFile& file_;
  Node world_;
  std::map<std::uint32_t, const Node*> by_key_;
  bool is_json_ = false;  ///< Of the node in hand.
};

}  // namespace

std::unique_ptr<Patcher> make_patcher(const Model& model) { return std::make_unique<TalePatcher>(model); }

}  // namespace clew::lantern
