#include "worlds/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kDeepestYaml = 64;
// A few aliases of aliases can stand for billions of values.
constexpr std::size_t kMostAliasedBytes = std::size_t{64} << 20;

std::optional<double> yaml_number(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0o")) {
    std::uint64_t whole = 0;
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), whole, text[1] == 'x' ? 16 : 8);
    return error == std::errc() && end == text.end() ? std::optional(static_cast<double>(whole))
                                                     : std::nullopt;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Span text, Complaints& complaints)
      : whole_(text), text_(complaints.file(text).text(text)), complaints_(complaints) {}

  Node root{.kind = Node::Kind::null};

  /// From `mark` to the end of its line, or `most` bytes.
  [[nodiscard]] Span span_at(const YAML::Mark& mark, std::size_t most = SIZE_MAX) const {
    std::size_t begin = std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), text_.size());
    if (begin == text_.size() && begin > 0) begin = text_.find_last_not_of("\r\n") + 1;
    const std::size_t end = std::min(text_.find_first_of("\r\n", begin), text_.size());
    return {whole_.offset + static_cast<std::uint32_t>(begin),
            static_cast<std::uint32_t>(std::min(most, end - begin)), whole_.file};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(has_begun_, true))
      throw YAML::ParserException(mark, "there is more after the last field");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // An empty value has the place of whatever follows it.
    const bool has_key = !open_.empty() && open_.back().key;
    add({.kind = Node::Kind::null,
         .span = has_key ? open_.back().key->span : span_at(mark, 4),
         .text = "null"},
        anchor, bytes_);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw YAML::ParserException(mark, "an alias stands inside what it names");
    const std::size_t before = std::exchange(bytes_, bytes_ + found->second.bytes);
    count_copy(found->second, mark);
    add(found->second.node, YAML::NullAnchor, before);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag == "tag:yaml.org,2002:null") return OnNull(mark, anchor);
    const bool is_plain = tag == "?";
    Node node{
        .kind = Node::Kind::string, .span = span_at(mark, value.size() + (is_plain ? 0 : 2)), .text = value};
    node.truth = value == "true" || value == "True" || value == "TRUE";
    if (is_plain && (node.truth || value == "false" || value == "False" || value == "FALSE")) {
      node.kind = Node::Kind::boolean;
      node.text = node.truth ? "true" : "false";
    } else if (const auto number = is_plain ? yaml_number(value) : std::nullopt) {
      node.kind = Node::Kind::number;
      node.text = fmt::format("{}", *number);
    }
    add(std::move(node), anchor, std::exchange(bytes_, bytes_ + value.size()));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::array, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::object, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::size_t bytes_before;
    std::optional<Node> key;
    std::set<std::string> keys;
  };
  struct Anchored {
    Node node;
    std::size_t bytes;
  };

  static std::size_t depth_of(const Node& node) {
    std::size_t deepest = 0;
    for (const Node& child : node.children) deepest = std::max(deepest, depth_of(child));
    return deepest + 1;
  }

  void count_copy(const Anchored& copied, const YAML::Mark& mark) {
    aliased_bytes_ += copied.bytes;
    if (aliased_bytes_ > kMostAliasedBytes || open_.size() + depth_of(copied.node) > kDeepestYaml)
      throw YAML::ParserException(mark, "the aliases stand for too much");
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == kDeepestYaml) throw YAML::ParserException(mark, "it is nested too deeply");
    open_.push_back({{.kind = kind, .span = span_at(mark)}, anchor, bytes_});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    add(std::move(done.node), done.anchor, done.bytes_before);
  }

  void add(Node node, YAML::anchor_t anchor, std::size_t bytes_before) {
    bytes_ += sizeof(Node);
    if (anchor != YAML::NullAnchor) anchored_[anchor] = {node, bytes_ - bytes_before};
    node.key.clear();
    node.key_span = {};
    if (open_.empty()) return void(root = std::move(node));
    Open& parent = open_.back();
    if (parent.node.kind == Node::Kind::object) {
      if (!parent.key) return void(parent.key = std::move(node));
      node.key = parent.key->text;
      node.key_span = parent.key->span;
      parent.key.reset();
      if (!parent.keys.insert(node.key).second)
        return complaints_.error(node.key_span, "duplicate-key", in_quotes(node.key) + " is given twice");
    }
    parent.node.children.push_back(std::move(node));
  }

  Span whole_;
  std::string_view text_;
  Complaints& complaints_;
  bool has_begun_ = false;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Anchored> anchored_;
  std::size_t bytes_ = 0;
  std::size_t aliased_bytes_ = 0;
};

}  // namespace

Node read_yaml(Span text, Complaints& complaints) {
  std::string bytes(complaints.file(text).text(text));
  // yaml-cpp knows LF and CRLF, but not CR alone.
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\r' && bytes[i + 1] != '\n') bytes[i] = '\n';
  }
  TreeBuilder builder(text, complaints);
  try {
    std::istringstream stream(bytes);
    YAML::Parser parser(stream);
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    complaints.error(builder.span_at(error.mark), "bad-yaml", "this is not valid YAML: " + error.msg);
    return {.span = text};
  }
  return std::move(builder.root);
}

}  // namespace clew
