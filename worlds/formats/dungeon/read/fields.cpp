#include "worlds/formats/dungeon/read/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "worlds/formats/dungeon/words.hpp"

namespace clew::dungeon {
namespace {

std::string subject_of(const Node& node) { return node.key.empty() ? "this entry" : in_quotes(node.key); }

std::string in_kebab_case(std::string_view text) {
  return fmt::format("{}", fmt::join(lower_words(text), "-"));
}

bool is_kebab_case(std::string_view id) {
  return !id.empty() &&
         id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos &&
         id.front() != '-' && id.back() != '-' && id.find("--") == std::string_view::npos;
}

}  // namespace

void IdIndex::add(const Named& named, std::size_t position) {
  if (named.id.empty()) is_whole = false;
  if (!named.id.empty()) positions.try_emplace(named.id, position);
}

const Node* Form::member(const Node* object, std::string_view key) {
  complaints_.heed_limits();
  const Node* found = object != nullptr ? object->find(key) : nullptr;
  if (found != nullptr) known_.insert(found);
  return found;
}

const Node* Form::need(const Node* object, std::string_view key, std::string_view code) {
  const Node* found = member(object, key);
  if (object != nullptr && found == nullptr) absences_.push_back({object, key, code});
  return found;
}

const Node* Form::may(const Node* object, std::string_view key) {
  const Node* found = member(object, key);
  return found != nullptr && found->kind != Node::Kind::null ? found : nullptr;
}

const Node* Form::option(const Node* object, std::string_view key) {
  return need(object, key, "") != nullptr ? may(object, key) : nullptr;
}

const Node* Form::of_kind(const Node* node, Node::Kind kind, std::string_view wanted) {
  if (node == nullptr || node->kind == kind) return node;
  const bool needs_quotes = kind == Node::Kind::string && node->kind == Node::Kind::number;
  error(*node, "wrong-type",
        fmt::format("{} must be {}, but is {}", subject_of(*node), wanted, kind_name(*node)),
        needs_quotes ? "put it in double quotes" : "");
  return nullptr;
}

const Node* Form::object(const Node* node) { return of_kind(node, Node::Kind::object, "an object"); }

const Node* Form::list(const Node* node) {
  node = of_kind(node, Node::Kind::array, "a list");
  if (node == nullptr || node->children.size() <= kLargest) return node;
  error(*node, "out-of-range",
        fmt::format("{} has more than {} entries", subject_of(*node), with_commas(kLargest)));
  return nullptr;
}

std::vector<const Node*> Form::objects(const Node* node) {
  std::vector<const Node*> entries;
  if (list(node) == nullptr) return entries;
  for (const Node& child : node->children) entries.push_back(object(&child));
  return entries;
}

std::vector<const Node*> Form::objects(const Node* node, IdIndex& index) {
  node = list(node);
  if (node == nullptr) index.is_whole = false;
  return objects(node);
}

std::vector<const Node*> Form::strings(const Node* node) {
  std::vector<const Node*> entries;
  if (list(node) == nullptr) return entries;
  for (const Node& child : node->children) {
    if (text(&child)) entries.push_back(&child);
  }
  return entries;
}

std::optional<int> Form::number(const Node* node, int least, int most, std::string_view code) {
  if (of_kind(node, Node::Kind::number, "a whole number") == nullptr) return std::nullopt;
  double value = HUGE_VAL;
  std::from_chars(node->text.data(), node->text.data() + node->text.size(), value);
  const std::string_view typed = std::string_view(node->text).substr(0, 24);
  if (value != std::floor(value)) {
    error(*node, "wrong-type", fmt::format("{} must be a whole number, but is {}", subject_of(*node), typed));
  } else if (value < least || value > most) {
    const std::string range =
        least == most ? std::to_string(least) : fmt::format("from {} to {}", least, most);
    error(*node, code, fmt::format("{} must be {}, but is {}", subject_of(*node), range, typed));
  } else {
    return static_cast<int>(value);
  }
  return std::nullopt;
}

std::optional<bool> Form::truth(const Node* node) {
  if (of_kind(node, Node::Kind::boolean, "true or false") == nullptr) return std::nullopt;
  return node->truth;
}

std::optional<std::string> Form::text_or_blank(const Node* node) {
  if (of_kind(node, Node::Kind::string, "a string") == nullptr) return std::nullopt;
  return node->text;
}

std::optional<std::string> Form::text(const Node* node) {
  if (of_kind(node, Node::Kind::string, "a string") == nullptr) return std::nullopt;
  if (!trimmed(node->text).empty()) return node->text;
  error(*node, "empty-text", fmt::format("{} is empty", subject_of(*node)));
  return std::nullopt;
}

std::optional<std::string> Form::prose_or_blank(const Node* node) {
  if (node == nullptr) return std::nullopt;
  if (node->kind != Node::Kind::array) {
    if (of_kind(node, Node::Kind::string, "a string or a list of strings") == nullptr) return std::nullopt;
    return node->text;
  }
  std::vector<std::string_view> lines;
  for (const Node& line : node->children) {
    if (of_kind(&line, Node::Kind::string, "a string") != nullptr) lines.push_back(line.text);
  }
  if (lines.size() < node->children.size()) return std::nullopt;
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string Form::prose(const Node* node, std::string_view code) {
  const auto lines = prose_or_blank(node);
  if (lines && trimmed(*lines).empty()) error(*node, code, fmt::format("{} is empty", subject_of(*node)));
  return lines.value_or("");
}

std::optional<std::size_t> Form::choice(const Node* node, std::initializer_list<std::string_view> words,
                                        std::string_view code) {
  if (of_kind(node, Node::Kind::string, "a string") == nullptr) return std::nullopt;
  if (const auto* found = std::ranges::find(words, node->text); found != words.end())
    return static_cast<std::size_t>(found - words.begin());
  std::vector<std::string> quoted;
  for (const std::string_view word : words) quoted.push_back(in_quotes(word));
  error(
      *node, code,
      fmt::format("{} must be {}, but is {}", subject_of(*node), listed(quoted, "or"), in_quotes(node->text)),
      did_you_mean(in_kebab_case(node->text), words));
  return std::nullopt;
}

Named Form::identified(const Node* object) {
  if (object == nullptr) return {};
  const Node* id = of_kind(need(object, "id"), Node::Kind::string, "a string");
  if (id == nullptr) return {.source = object->span};
  identified_.push_back(object);
  const Node* name = may(object, "name");
  return {id->text, name != nullptr && name->kind == Node::Kind::string ? name->text : id->text, id->span};
}

Named Form::named(const Node* object) {
  text(need(object, "name"));
  return identified(object);
}

std::optional<std::size_t> Form::resolve(const Node* reference, const IdIndex& index) {
  if (of_kind(reference, Node::Kind::string, "an id, as a string") == nullptr) return std::nullopt;
  if (const auto found = index.positions.find(reference->text); found != index.positions.end())
    return found->second;
  if (!index.is_whole) return std::nullopt;
  std::vector<std::string_view> ids;
  if (dangling_.size() < Complaints::kMaxErrors) {
    for (const auto& entry : index.positions) ids.push_back(entry.first);
  }
  dangling_.push_back({reference, index.noun, index.code, complaints_.suggest(reference->text, ids)});
  return std::nullopt;
}

void Form::error(const Node& at, std::string_view code, std::string message, std::string hint) {
  complaints_.error(at.span, std::string(code), std::move(message), std::move(hint));
}

void Form::warn(const Node& at, std::string_view code, std::string message, std::string hint) {
  complaints_.warn(at.span, std::string(code), std::move(message), std::move(hint));
}

std::vector<std::string> Form::judge_ids() {
  std::ranges::sort(identified_, {}, [](const Node* object) { return object->span.offset; });
  std::map<std::string_view, Span> firsts;
  std::vector<std::string> meant;
  for (const Node* object : identified_) {
    const Node& id = *object->find("id");
    const auto [first, is_new] = firsts.try_emplace(id.text, id.span);
    if (!is_kebab_case(id.text)) {
      meant.push_back(in_kebab_case(id.text));
      error(id, "bad-id", fmt::format("the id {} is not in lowercase kebab-case", in_quotes(id.text)),
            meant.back().empty() ? "" : fmt::format("did you mean {}?", in_quotes(meant.back())));
    } else if (!is_new) {
      error(id, "duplicate-id", fmt::format("the id {} is taken", in_quotes(id.text)),
            fmt::format("it is first used on line {}", complaints_.file().line_of(first->second)));
    } else {
      continue;
    }
    if (const Node* name = object->find("name")) meant.push_back(in_kebab_case(name->text));
  }
  return meant;
}

void Form::report(const Absence& absence) {
  std::vector<const Node*> strangers;
  std::vector<std::string_view> keys;
  for (const Node& child : absence.object->children) {
    complaints_.heed_limits();
    // Every short word is near every other.
    if (known_.contains(&child) || child.key.size() < 3) continue;
    strangers.push_back(&child);
    keys.push_back(child.key);
  }
  const auto slip = closest(absence.key, keys);
  if (absence.code.empty()) {
    if (!slip) return;
    complaints_.warn(strangers[*slip]->key_span, "misspelt-key",
                     fmt::format("clew does not know {}, and ignores it", in_quotes(keys[*slip])),
                     fmt::format("did you mean {}?", in_quotes(absence.key)));
    return;
  }
  const Node* id = absence.object->find("id");
  const std::string owner = absence.code == "missing-section"                 ? "the scenario"
                            : id != nullptr && id->kind == Node::Kind::string ? in_quotes(id->text)
                                                                              : subject_of(*absence.object);
  error(*absence.object, absence.code, fmt::format("{} has no {}", owner, in_quotes(absence.key)),
        slip ? fmt::format("is {}, on line {}, a slip for it?", in_quotes(keys[*slip]),
                           complaints_.file().line_of(strangers[*slip]->key_span))
             : "");
}

void Form::finish() {
  std::vector<std::string> meant = judge_ids();
  std::ranges::sort(meant);
  for (const Dangling& dangling : dangling_) {
    const std::string& id = dangling.reference->text;
    if (std::ranges::binary_search(meant, id) || std::ranges::binary_search(meant, "the-" + id)) continue;
    error(*dangling.reference, dangling.code, fmt::format("there is no {} {}", dangling.noun, in_quotes(id)),
          dangling.hint);
  }
  for (const Absence& absence : absences_) report(absence);
}

}  // namespace clew::dungeon
