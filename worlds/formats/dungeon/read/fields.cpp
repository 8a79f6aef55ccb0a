#include "worlds/formats/dungeon/read/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"

namespace clew::dungeon {
namespace {

std::string entry_name(const Node& node) { return subject_of(node, "this entry"); }

std::string must_be(const Node& node, std::string_view expected, std::string_view found) {
  return fmt::format("{} must be {}, but is {}", entry_name(node), expected, found);
}

std::string in_kebab_case(std::string_view text) {
  return fmt::format("{}", fmt::join(lower_words(text), "-"));
}

bool is_kebab_case(std::string_view id) {
  return is_made_of(id, "abcdefghijklmnopqrstuvwxyz0123456789-") && id.front() != '-' && id.back() != '-' &&
         id.find("--") == std::string_view::npos;
}

}  // namespace

const Node* Field::member(std::string_view key) const {
  if (node_ == nullptr) return nullptr;
  log().heed_limits();
  return *fields_->known_.insert(node_->find(key)).first;
}

Field Field::need(std::string_view key, std::string_view code) const {
  const Node* found = member(key);
  if (node_ != nullptr && found == nullptr) fields_->absences_.push_back({node_, key, code});
  return {fields_, found};
}

std::vector<Field> Field::children() const {
  std::vector<Field> all;
  for (std::size_t i = 0; node_ != nullptr && i < node_->children.size(); ++i)
    all.emplace_back(fields_, &node_->children[i]);
  return all;
}

Field Field::list() const {
  if (!as(Node::Kind::array, "a list")) return {};
  if (node_->children.size() <= kLargest) return *this;
  error("out-of-range",
        fmt::format("{} has more than {} entries", entry_name(*node_), with_commas(kLargest)));
  return {};
}

std::vector<Field> Field::objects(IdIndex* index) const {
  const Field whole = list();
  if (!whole && index != nullptr) index->is_whole = false;
  std::vector<Field> entries = whole.children();
  for (Field& entry : entries) entry = entry.object();
  return entries;
}

std::vector<Field> Field::texts() const {
  std::vector<Field> entries = list().children();
  std::erase_if(entries, [](Field entry) { return !entry.text(); });
  return entries;
}

std::optional<int> Field::number(int least, int most, std::string_view code) const {
  if (!as(Node::Kind::number, "a whole number")) return std::nullopt;
  const double value = number_in(*node_, HUGE_VAL);
  const std::string shown = node_->text.substr(0, 24);
  if (value != std::floor(value)) {
    error("wrong-type", must_be(*node_, "a whole number", shown));
  } else if (value < least || value > most) {
    error(code,
          must_be(*node_, least == most ? std::to_string(least) : fmt::format("from {} to {}", least, most),
                  shown));
  } else {
    return static_cast<int>(value);
  }
  return std::nullopt;
}

Field Field::text() const {
  if (!string()) return {};
  if (!trimmed(node_->text).empty()) return *this;
  error("empty-text", entry_name(*node_) + " is empty");
  return {};
}

std::string Field::prose(std::string_view code) const {
  std::vector<std::string_view> lines;
  if (is(Node::Kind::array)) {
    for (const Field line : children()) {
      if (line.string()) lines.push_back(line->text);
    }
    if (lines.size() < node_->children.size()) return "";
  } else {
    if (!as(Node::Kind::string, "a string or a list of strings")) return "";
    lines = {node_->text};
  }
  std::string whole = fmt::format("{}", fmt::join(lines, "\n"));
  if (!code.empty() && trimmed(whole).empty()) error(code, entry_name(*node_) + " is empty");
  return whole;
}

std::optional<std::size_t> Field::choice(std::initializer_list<std::string_view> words,
                                         std::string_view code) const {
  if (!string()) return std::nullopt;
  if (const auto found = position_in(words, node_->text)) return found;
  std::vector<std::string> quoted;
  for (const std::string_view word : words) quoted.push_back(in_quotes(word));
  error(code, must_be(*node_, listed(quoted, "or"), in_quotes(node_->text)),
        did_you_mean(in_kebab_case(node_->text), words));
  return std::nullopt;
}

Named Field::identified() const {
  const Field id = need("id").string();
  if (!id) return {.source = span()};
  fields_->identified_.push_back(node_);
  const Field name = may("name");
  return {id->text, (name.is(Node::Kind::string) ? name : id)->text, id->span};
}

std::optional<std::size_t> Field::resolve(const IdIndex& index) const {
  if (!as(Node::Kind::string, "an id, as a string")) return std::nullopt;
  const auto found = index.find(node_->text);
  if (found || !index.is_whole) return found;
  std::vector<std::string_view> ids;
  if (fields_->dangling_.size() < DiagnosticLog::kMaxErrors) ids = index.names();
  std::ranges::sort(ids);
  fields_->dangling_.push_back({node_, index.noun, index.code, log().suggest(node_->text, ids)});
  return std::nullopt;
}

void Fields::wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) {
  const bool needs_quotes = wanted == Node::Kind::string && node.kind == Node::Kind::number;
  log().error(node.span, "wrong-type", must_be(node, expected, kind_name(node)),
              needs_quotes ? "put it in double quotes" : "");
}

std::vector<std::string> Fields::judge_ids() {
  std::ranges::sort(identified_, {}, [](const Node* object) { return object->span.offset; });
  std::map<std::string_view, Span> firsts;
  std::vector<std::string> meant;
  for (const Node* object : identified_) {
    const Field id(this, object->find("id"));
    const auto [first, is_new] = firsts.try_emplace(id->text, id->span);
    if (!is_kebab_case(id->text)) {
      meant.push_back(in_kebab_case(id->text));
      id.error("bad-id", fmt::format("the id {} is not in lowercase kebab-case", in_quotes(id->text)),
               meant.back().empty() ? "" : fmt::format("did you mean {}?", in_quotes(meant.back())));
    } else if (!is_new) {
      id.error("duplicate-id", fmt::format("the id {} is taken", in_quotes(id->text)),
               fmt::format("it is first used on line {}", log().file().line_of(first->second)));
    } else {
      continue;
    }
    if (const Node* name = object->find("name")) meant.push_back(in_kebab_case(name->text));
  }
  return meant;
}

void Fields::report(const Absence& absence) {
  std::vector<const Node*> strangers;
  std::vector<std::string_view> keys;
  for (const Node& child : absence.object->children) {
    log().heed_limits();
    // Every short word is near every other.
    if (known_.contains(&child) || child.key.size() < 3) continue;
    strangers.push_back(&child);
    keys.push_back(child.key);
  }
  const auto slip = closest(absence.key, keys);
  if (absence.code.empty()) {
    if (!slip) return;
    log().warn(strangers[*slip]->key_span, "misspelt-key",
               fmt::format("clew does not know {}, and ignores it", in_quotes(keys[*slip])),
               fmt::format("did you mean {}?", in_quotes(absence.key)));
    return;
  }
  const Node* id = absence.object->find("id");
  const std::string owner = absence.code == "missing-section"  ? "the scenario"
                            : has_kind(id, Node::Kind::string) ? in_quotes(id->text)
                                                               : entry_name(*absence.object);
  log().error(absence.object->span, absence.code, fmt::format("{} has no {}", owner, in_quotes(absence.key)),
              slip ? fmt::format("is {}, on line {}, a slip for it?", in_quotes(keys[*slip]),
                                 log().file().line_of(strangers[*slip]->key_span))
                   : "");
}

void Fields::finish() {
  std::vector<std::string> meant = judge_ids();
  std::ranges::sort(meant);
  for (const Dangling& dangling : dangling_) {
    const std::string& id = dangling.reference->text;
    if (std::ranges::binary_search(meant, id) || std::ranges::binary_search(meant, "the-" + id)) continue;
    log().error(dangling.reference->span, dangling.code,
                fmt::format("there is no {} {}", dangling.noun, in_quotes(id)), dangling.hint);
  }
  for (const Absence& absence : absences_) report(absence);
}

}  // namespace clew::dungeon
