#include "worlds/formats/cave/read/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>

#include "support/text.hpp"

namespace clew::cave {
namespace {

std::string field_or_this(const Node& node) { return node.key.empty() ? "this" : in_quotes(node.key); }

}  // namespace

void Shapes::refuse(const Node& node, std::string_view expected) {
  complaints_.error(node.span, "wrong-type",
                    fmt::format("{} must be {}, not {}", field_or_this(node), expected,
                                node.kind == Node::Kind::object ? "a map" : kind_name(node)));
}

bool Shapes::is(const Node* node, Node::Kind kind, std::string_view expected) {
  if (node == nullptr || node->kind == Node::Kind::null) return false;
  if (node->kind != kind) refuse(*node, expected);
  return node->kind == kind;
}

const Node& Shapes::record(const Node* node, const Keys& needed, const Keys& optional, Severity of_others) {
  static const Node empty_record{.kind = Node::Kind::object};
  if (node == nullptr || (node->kind == Node::Kind::null && needed.empty())) return empty_record;
  if (node->kind != Node::Kind::object) {
    refuse(*node, "a map of fields");
    return empty_record;
  }
  Keys known = needed;
  known.insert(known.end(), optional.begin(), optional.end());
  Keys absent;
  std::ranges::copy_if(known, std::back_inserter(absent),
                       [&](std::string_view key) { return node->find(key) == nullptr; });
  for (const Node& member : node->children) {
    complaints_.heed_limits();
    if (std::ranges::find(known, member.key) != known.end()) continue;
    const std::string message = fmt::format("{} is not a field that belongs here", in_quotes(member.key));
    if (const auto meant = closest(member.key, absent)) {
      member.meant = absent[*meant];
      complaints_.error(member.key_span, "unknown-key", message, did_you_mean(member.key, absent));
    } else if (of_others == Severity::error) {
      complaints_.error(member.key_span, "unknown-key", message,
                        "it can be " + listed({known.begin(), known.end()}, "or"));
    } else {
      complaints_.warn(member.key_span, "unknown-key", fmt::format("{}, and is ignored", message));
    }
  }
  for (const std::string_view key : needed) {
    if (node->find(key) == nullptr) {
      complaints_.error(node->key.empty() ? node->span : node->key_span, "missing-key",
                        fmt::format("the field '{}' is missing", key));
    }
  }
  return *node;
}

std::span<const Node> Shapes::list(const Node* node) {
  if (!is(node, Node::Kind::array, "a list")) return {};
  return node->children;
}

std::vector<const Node*> Shapes::entries(const Node* node, std::size_t most) {
  std::vector<const Node*> found;
  std::map<std::string_view, Span> first_places;
  const auto add = [&](const Node& entry) {
    if (found.size() == most) {
      complaints_.give_up(entry.key_span, "too-large",
                          fmt::format("{} may list at most {}", field_or_this(*node), with_commas(most)));
    }
    const auto [first, is_new] = first_places.emplace(entry.key, entry.key_span);
    if (is_new) return found.push_back(&entry);
    complaints_.error(entry.key_span, "duplicate-key", fmt::format("{} is given twice", in_quotes(entry.key)),
                      fmt::format("the first is on line {}", complaints_.file().line_of(first->second)));
  };
  if (node != nullptr && node->kind == Node::Kind::object) {
    std::ranges::for_each(node->children, add);
    return found;
  }
  for (const Node& item : list(node)) {
    if (item.kind != Node::Kind::object || item.children.empty()) {
      complaints_.error(item.span, "wrong-type", "an entry must be a name and a colon, and then its value");
      continue;
    }
    add(item.children.front());
    if (item.children.size() > 1) {
      complaints_.error(item.children[1].key_span, "wrong-type", "an entry must have one name",
                        fmt::format("indent {} further if it is a field, or put '- ' before it",
                                    in_quotes(item.children[1].key)));
    }
  }
  return found;
}

const Node* Shapes::name(const Node* node) {
  complaints_.heed_limits();
  if (node == nullptr || (node->kind == Node::Kind::string && !node->text.empty())) return node;
  if (node->kind == Node::Kind::string) {
    complaints_.error(node->span, "wrong-type", fmt::format("{} must not be empty", field_or_this(*node)));
  } else {
    refuse(*node, "a name");
  }
  return nullptr;
}

std::string Shapes::text(const Node* node) { return is(node, Node::Kind::string, "text") ? node->text : ""; }

std::vector<std::string> Shapes::texts(const Node* node) {
  std::vector<std::string> found;
  for (const Node& item : list(node)) found.push_back(text(&item));
  return found;
}

bool Shapes::truth(const Node* node) {
  // The game's own build reads YAML 1.1, which has more words for these.
  const std::string word = node != nullptr && node->kind == Node::Kind::string ? as_typed(node->text) : "";
  if (word == "yes" || word == "on") return true;
  return word != "no" && word != "off" && is(node, Node::Kind::boolean, "true or false") && node->truth;
}

int Shapes::whole(const Node* node, int least, int most, std::string_view subject) {
  if (node == nullptr) return least;
  if (node->kind != Node::Kind::number) {
    refuse(*node, "a number");
    return least;
  }
  int number = 0;
  const std::string_view digits = node->text;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc() && end == digits.end() && number >= least && number <= most) return number;
  complaints_.error(node->span, "out-of-range",
                    fmt::format("{} must be a whole number from {} to {}",
                                subject.empty() ? field_or_this(*node) : std::string(subject), least, most));
  return least;
}

}  // namespace clew::cave
