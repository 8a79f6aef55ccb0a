#include "worlds/formats/cave/read/loader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/words.hpp"

namespace clew::cave {

void Fields::wrong_type(const Node& node, Node::Kind /*wanted*/, std::string_view expected) {
  log().error(node.span, "wrong-type",
              fmt::format("{} must be {}, not {}", subject_of(node), expected,
                          node.kind == Node::Kind::object ? "a map" : kind_name(node)));
}

const Node& Fields::record(const Node* node, const Keys& needed, const Keys& optional, Severity of_others) {
  static const Node empty_record{.kind = Node::Kind::object};
  if (!is(needed.empty() ? unless_null(node) : node, Node::Kind::object, "a map of fields"))
    return empty_record;
  const Keys known = joined(needed, optional);
  Keys absent = known;
  std::erase_if(absent, [&](std::string_view key) { return node->find(key) != nullptr; });
  for (const Node& member : node->children) {
    log().heed_limits();
    if (contains(known, member.key)) continue;
    const std::string message = in_quotes(member.key) + " is not a field that belongs here";
    if (const auto meant = closest(member.key, absent)) {
      member.meant = absent[*meant];
      log().error(member.key_span, "unknown-key", message, did_you_mean(member.key, absent));
    } else if (of_others == Severity::error) {
      log().error(member.key_span, "unknown-key", message,
                  "it can be " + listed({known.begin(), known.end()}, "or"));
    } else {
      log().warn(member.key_span, "unknown-key", fmt::format("{}, and is ignored", message));
    }
  }
  for (const std::string_view key : needed) {
    if (node->find(key) == nullptr) {
      log().error(node->key.empty() ? node->span : node->key_span, "missing-key",
                  fmt::format("the field '{}' is missing", key));
    }
  }
  return *node;
}

std::vector<const Node*> Fields::entries(const Node* node, std::size_t most) {
  std::vector<const Node*> found;
  std::map<std::string_view, Span> first_places;
  const auto add = [&](const Node& entry) {
    log().limit(found.size() + 1, most, entry.key_span, subject_of(*node) + " may list at most {}");
    const auto [first, is_new] = first_places.emplace(entry.key, entry.key_span);
    if (is_new) return found.push_back(&entry);
    log().error(entry.key_span, "duplicate-key", in_quotes(entry.key) + " is given twice",
                fmt::format("the first is on line {}", log().file().line_of(first->second)));
  };
  if (has_kind(node, Node::Kind::object)) {
    std::ranges::for_each(node->children, add);
    return found;
  }
  for (const Node& item : list(node)) {
    if (item.kind != Node::Kind::object || item.children.empty()) {
      log().error(item.span, "wrong-type", "an entry must be a name and a colon, and then its value");
      continue;
    }
    add(item.children.front());
    if (item.children.size() > 1) {
      log().error(item.children[1].key_span, "wrong-type", "an entry must have one name",
                  fmt::format("indent {} further if it is a field, or put '- ' before it",
                              in_quotes(item.children[1].key)));
    }
  }
  return found;
}

bool Fields::is_name(const Node* node) {
  if (!is(node, Node::Kind::string, "a name")) return false;
  if (node->text.empty()) log().error(node->span, "wrong-type", subject_of(*node) + " must not be empty");
  return !node->text.empty();
}

std::vector<std::string> Fields::texts(const Node* node) {
  std::vector<std::string> found;
  for (const Node& item : list(node)) found.push_back(text(&item));
  return found;
}

bool Fields::truth(const Node* node) {
  // The game's own build reads YAML 1.1, which has more words for these.
  const std::string word = has_kind(node, Node::Kind::string) ? as_typed(node->text) : "";
  if (word == "yes" || word == "on") return true;
  return word != "no" && word != "off" && is(unless_null(node), Node::Kind::boolean, "true or false") &&
         node->truth;
}

int Fields::whole(const Node* node, int least, int most, std::string_view subject) {
  if (!is(node, Node::Kind::number, "a number")) return least;
  const double number = number_in(*node);
  if (number == std::floor(number) && number >= least && number <= most) return static_cast<int>(number);
  log().error(
      node->span, "out-of-range",
      fmt::format("{} must be a whole number from {} to {}", subject_of(*node, subject), least, most));
  return least;
}

}  // namespace clew::cave
