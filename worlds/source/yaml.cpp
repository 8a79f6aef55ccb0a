#include "worlds/source/yaml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "support/text.hpp"
#include "worlds/source/yaml_spacing.hpp"

namespace clew {
namespace {

// A few aliases of aliases can stand for billions of values.
constexpr std::size_t kMostAliasedBytes = std::size_t{64} << 20;
// The `maxAliasCount` of the npm package.
constexpr std::size_t kMostAliasUses = 100;
// More than a diagnostic shows. A collection's line may be the whole file.
constexpr std::size_t kLongestOpening = 200;

class TreeBuilder {
 public:
  TreeBuilder(Span text, YamlDialect dialect, DiagnosticLog& log)
      : whole_(text),
        text_(log.file(text).text(text)),
        is_javascript_(dialect == YamlDialect::javascript),
        log_(log) {}

  Node root{.kind = Node::Kind::null};

  /// From `begin` to `end`, or to the end of the line.
  [[nodiscard]] Span span_of(std::size_t begin, std::size_t end) const {
    if (begin >= text_.size()) begin = text_.find_last_not_of("\r\n") + 1;
    const std::string_view rest = text_.substr(begin, end - begin);
    return {whole_.offset + static_cast<std::uint32_t>(begin),
            static_cast<std::uint32_t>(std::min(rest.find_first_of("\r\n"), rest.size())), whole_.file};
  }

  void take(YamlEvent& event) {
    switch (event.kind) {
      case YamlEvent::Kind::document:
        if (std::exchange(has_begun_, true))
          throw YamlError{event.begin, "there is more after the last field"};
        return;
      case YamlEvent::Kind::document_end: return;
      case YamlEvent::Kind::scalar: return scalar(event);
      case YamlEvent::Kind::alias: return alias(event);
      case YamlEvent::Kind::end: return close(event);
      default: return open(event);
    }
  }

 private:
  /// How much had been read at some point.
  struct Tally {
    std::size_t bytes = 0;
    std::size_t scalars = 0;
    std::size_t aliases = 0;
  };
  struct Anchored {
    std::optional<Node> node;  ///< Missing until it is closed.
    Tally before;
    Tally after;
    std::size_t uses = 1;
    std::size_t weight = 0;  ///< How often its most repeated scalar is in it, as the npm package reckons.
  };
  struct Member {
    std::size_t position;
    Node::Kind key_kind;  ///< Broken if the key repeats no other, whatever its text.
  };
  struct Open {
    Node node;
    std::optional<std::size_t> anchor;
    bool is_opaque = false;
    std::optional<Node> key;
    std::map<std::string, Member> members;
    std::vector<Node> merged;
  };

  static std::size_t depth_of(const Node& node) {
    std::size_t deepest = 0;
    for (const Node& child : node.children) deepest = std::max(deepest, depth_of(child));
    return deepest + 1;
  }

  [[nodiscard]] bool wants_key() const {
    return !open_.empty() && open_.back().node.kind == Node::Kind::object && !open_.back().key;
  }

  std::optional<std::size_t> name(const YamlEvent& event) {
    if (event.anchor.empty()) return std::nullopt;
    anchors_.push_back({.before = read_});
    return names_[event.anchor] = anchors_.size() - 1;
  }

  void scalar(YamlEvent& event) {
    const auto anchor = name(event);
    const bool is_empty = event.begin == event.end;
    const std::string_view tag = standard_tag(event);
    read_.bytes += event.value.size();
    ++read_.scalars;
    if (!is_javascript_ && tag == "null") event.value.clear();
    Node node = typed_scalar(event);
    // JavaScript makes objects of these, in which a loader finds no fields.
    if (is_javascript_ && (tag == "timestamp" || tag == "binary"))
      node = {.kind = Node::Kind::object, .has_gaps = true};
    node.span = is_empty && !open_.empty() && open_.back().key ? open_.back().key->span
                                                               : span_of(event.begin, event.end);
    add(std::move(node), anchor);
  }

  void alias(const YamlEvent& event) {
    const auto found = names_.find(event.anchor);
    if (found == names_.end())
      throw YamlError{event.begin, "no anchor before it is called " + in_quotes(event.anchor)};
    Anchored& anchor = anchors_[found->second];
    if (!anchor.node) throw YamlError{event.begin, "an alias stands inside what it names"};
    const std::size_t bytes = anchor.after.bytes - anchor.before.bytes;
    aliased_bytes_ += bytes;
    if (aliased_bytes_ > kMostAliasedBytes || open_.size() + depth_of(*anchor.node) > kDeepestYaml) {
      throw YamlError{event.begin, fmt::format("the aliases stand for too much: over {}, or {} levels",
                                               as_size(kMostAliasedBytes), kDeepestYaml)};
    }
    if (is_javascript_ && ++anchor.uses * weight_of(anchor) > kMostAliasUses) {
      throw YamlError{event.begin,
                      fmt::format("the aliases stand for too much: the game allows {} copies of a value",
                                  kMostAliasUses)};
    }
    log_.heed_limits(bytes);
    aliased_.push_back(found->second);
    ++read_.aliases;
    read_.bytes += bytes;
    Node copy = *anchor.node;
    copy.span = span_of(event.begin, event.end);
    add(std::move(copy), std::nullopt, true);
  }

  std::size_t weight_of(Anchored& anchor) {
    if (anchor.weight > 0) return anchor.weight;
    anchor.weight = anchor.after.scalars > anchor.before.scalars ? 1 : 0;
    for (std::size_t i = anchor.before.aliases; i < anchor.after.aliases; ++i)
      anchor.weight = std::max(anchor.weight, anchors_[aliased_[i]].uses * anchors_[aliased_[i]].weight);
    return anchor.weight;
  }

  void open(const YamlEvent& event) {
    if (open_.size() == kDeepestYaml)
      throw YamlError{event.begin, fmt::format("it is nested too deeply: over {} levels", kDeepestYaml)};
    const bool is_map = event.kind == YamlEvent::Kind::map;
    open_.push_back({.node = {.kind = is_map ? Node::Kind::object : Node::Kind::array,
                              .span = span_of(event.begin, event.begin + kLongestOpening)},
                     .anchor = name(event),
                     .is_opaque = is_javascript_ && standard_tag(event) == (is_map ? "set" : "omap")});
  }

  void close(const YamlEvent& event) {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (Node& map : done.merged) {
      for (Node& member : map.children) {
        if (done.members.try_emplace(member.key).second) append(done.node, std::move(member));
      }
    }
    if (done.is_opaque) done.node = {.kind = Node::Kind::object, .span = done.node.span, .has_gaps = true};
    // As in `created: {{date}}`.
    const std::size_t begin = done.node.span.offset - whole_.offset;
    if (wants_key()) done.node.text = text_.substr(begin, std::min(event.end - begin, kLongestOpening));
    add(std::move(done.node), done.anchor);
  }

  void append(Node& parent, Node child) const {
    std::vector<Node>& children = parent.children;
    if (children.size() == children.capacity()) log_.heed_limits(children.size() * sizeof(Node));
    children.push_back(std::move(child));
  }

  void add(Node node, std::optional<std::size_t> anchor, bool is_alias = false) {
    read_.bytes += sizeof(Node);
    if (anchor) {
      Anchored& named = anchors_[*anchor];
      log_.heed_limits(read_.bytes - named.before.bytes);
      named.node = node;
      named.after = read_;
    }
    if (open_.empty()) {
      root = std::move(node);
    } else if (open_.back().node.kind == Node::Kind::array) {
      append(open_.back().node, std::move(node));
    } else if (wants_key()) {
      if (is_javascript_ && node.kind == Node::Kind::null) node.text.clear();
      if (is_javascript_ && (is_alias || node.kind == Node::Kind::array || node.kind == Node::Kind::object))
        node.kind = Node::Kind::broken;
      open_.back().key = std::move(node);
    } else {
      add_member(open_.back(), std::move(node));
    }
  }

  void add_member(Open& map, Node value) {
    Node key = *std::exchange(map.key, std::nullopt);
    if (!is_javascript_ && log_.file(whole_).text(key.span) == "<<") return merge(map, std::move(value));
    value.key = std::move(key.text);
    value.key_span = key.span;
    const auto [earlier, is_new] =
        map.members.try_emplace(value.key, Member{map.node.children.size(), key.kind});
    if (is_new) return append(map.node, std::move(value));
    Member& member = earlier->second;
    if (!is_javascript_ || (member.key_kind == key.kind && key.kind != Node::Kind::broken))
      return log_.error(key.span, "duplicate-key", in_quotes(value.key) + " is given twice");
    // 1 and "1" are two keys to YAML, and one to JavaScript.
    if (key.kind != Node::Kind::broken) member.key_kind = key.kind;
    map.node.children[member.position] = std::move(value);
  }

  void merge(Open& map, Node value) const {
    const auto add_map = [&](Node& one) {
      if (one.kind != Node::Kind::object)
        throw YamlError{one.span.offset - whole_.offset, "'<<' can merge only maps"};
      map.merged.push_back(std::move(one));
    };
    if (value.kind != Node::Kind::array) return add_map(value);
    std::ranges::for_each(value.children, add_map);
  }

  Span whole_;
  std::string_view text_;
  bool is_javascript_;
  DiagnosticLog& log_;
  bool has_begun_ = false;
  std::vector<Open> open_;
  std::vector<Anchored> anchors_;
  std::map<std::string, std::size_t> names_;  ///< The latest anchor of each name.
  std::vector<std::size_t> aliased_;          ///< The anchor of each alias so far.
  Tally read_;
  std::size_t aliased_bytes_ = 0;
};

}  // namespace

Node read_yaml(Span text, YamlDialect dialect, DiagnosticLog& log) {
  const std::string_view bytes = log.file(text).text(text);
  const bool is_strict = dialect == YamlDialect::javascript;
  TreeBuilder builder(text, dialect, log);
  YamlSpacing spacing(bytes);
  try {
    for (std::size_t at = 0; is_strict && (at = bytes.find('\r', at)) != std::string_view::npos; ++at) {
      if (!bytes.substr(at).starts_with("\r\n")) throw YamlError{at, "a line ends in CR alone"};
    }
    const auto visit = [&](YamlEvent& event) {
      if (is_strict) spacing.check(event);
      builder.take(event);
    };
    parse_yaml(bytes, visit, [&] { log.heed_limits(); });
  } catch (const YamlError& error) {
    log.error(builder.span_of(error.offset, bytes.size()), "bad-yaml",
              "this is not valid YAML: " + error.message);
    return {.span = text};
  }
  return std::move(builder.root);
}

}  // namespace clew
