#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "support/text.hpp"
#include "worlds/formats/dungeon/document/document.hpp"

namespace clew::dungeon {
namespace {

constexpr std::size_t kDeepestNesting = 64;
constexpr std::size_t kMostValues = 1'000'000;

/// nlohmann's parser judges the text but gives no places, so this follows it through, token by token.
class TreeBuilder {
 public:
  TreeBuilder(DiagnosticLog& log, Node& root) : log_(log), text_(log.file().text()), root_(root) {}

  bool null() { return scalar(Node::Kind::null); }
  bool boolean(bool /*truth*/) { return scalar(Node::Kind::boolean); }
  bool number_integer(std::int64_t /*number*/) { return scalar(Node::Kind::number); }
  bool number_unsigned(std::uint64_t /*number*/) { return scalar(Node::Kind::number); }
  bool number_float(double /*number*/, const std::string& /*typed*/) { return scalar(Node::Kind::number); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Node::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(std::string& text) {
    add(Node::Kind::string, take_string()).text = std::move(text);
    return true;
  }

  bool key(std::string& text) {
    key_ = std::move(text);
    key_span_ = take_string();
    return true;
  }

  // The parser's own message is not passed on whole: it quotes what it read, which may be private.
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    const std::size_t at = next_token();
    const std::string_view rest = text_.substr(at);
    const std::string_view gap = trimmed(text_.substr(end_, at - end_));
    const std::string_view reason = error.what();
    const bool awaits_value = key_span_.length > 0;
    const bool awaits_key = !open_.empty() && open_.back()->kind == Node::Kind::object && !awaits_value;

    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#'))
      refuse(at, "JSON has no comments", "put it in a field of your own, such as \"comment\"");
    if (rest.starts_with("```")) refuse(at, "this is Markdown's fence, not JSON", "remove it at both ends");
    if (open_.empty() && values_ > 0) {
      refuse(text_.find_first_not_of(" \t\r\n", end_), "the document is over, but the file goes on",
             "is there a closing bracket too many, further up?");
    }
    if (rest.empty() && !open_.empty()) {
      refuse(end_ - 1, fmt::format("the file ends before {} is closed", innermost()),
             "is the file cut short?");
    }
    if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("‘"))
      refuse(at, "JSON strings go in straight double quotes", "write \" at both ends");
    if (rest.starts_with('}') || rest.starts_with(']')) {
      if (awaits_value) refuse(key_span_.offset, in_quotes(key_) + " has no value");
      if (gap == ",") refuse(text_.find(',', end_), "JSON allows no comma after the last entry", "remove it");
      if (!open_.empty()) refuse(at, fmt::format("this bracket does not match {}", innermost()));
    }
    if (const std::string_view opening = "invalid string: "; reason.find(opening) != std::string_view::npos) {
      const std::size_t flaw = std::min(position, text_.size()) - 1;
      if (position > text_.size() || text_[flaw] == '\n' || text_[flaw] == '\r')
        refuse(at, "this string is not closed on its line", "close it, or write \\n for a line break");
      const std::string_view detail = reason.substr(reason.find(opening) + opening.size());
      refuse(flaw, fmt::format("in this string: {}", detail.substr(0, detail.find("; last read"))));
    }
    const std::string_view separator = awaits_value                                      ? ":"
                                       : open_.empty() || open_.back()->children.empty() ? ""
                                                                                         : ",";
    if (gap.empty() && !separator.empty()) refuse(at, fmt::format("expected '{}' before this", separator));
    if (gap != separator) {
      const std::size_t first = text_.find_first_of(",:", end_);
      const std::size_t stray =
          !separator.empty() && gap.starts_with(separator) ? text_.find_first_of(",:", first + 1) : first;
      refuse(stray, fmt::format("this '{}' is out of place", text_.substr(std::min(stray, text_.size()), 1)));
    }
    if (awaits_key) refuse(at, "expected a key in double quotes");
    refuse(at, "this is no JSON value", "write a number, true, false, null, or text in double quotes");
  }

 private:
  [[noreturn]] void refuse(std::size_t at, std::string message, std::string hint = "") {
    log_.give_up({static_cast<std::uint32_t>(std::min(at, text_.size())), 1}, "syntax", std::move(message),
                 std::move(hint));
  }

  [[nodiscard]] std::string innermost() const {
    const Span opener = open_.back()->span;
    return fmt::format("the '{}' on line {}", text_[opener.offset], log_.file().line_of(opener));
  }

  [[nodiscard]] std::size_t next_token() const {
    return std::min(text_.find_first_not_of(" \t\r\n,:", end_), text_.size());
  }

  Span take(std::size_t begin, std::size_t end) {
    end_ = std::min(end, text_.size());
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end_ - begin)};
  }

  Span take_string() {
    const std::size_t begin = next_token();
    std::size_t at = begin + 1;
    while (at < text_.size() && text_[at] != '"') at += text_[at] == '\\' ? 2U : 1U;
    return take(begin, at + 1);
  }

  Node& add(Node::Kind kind, Span span) {
    log_.heed_limits();
    log_.limit(++values_, kMostValues, span, "the file holds more than {} values");
    Node& node = open_.empty() ? root_ : open_.back()->children.emplace_back();
    node.kind = kind;
    node.span = span;
    node.key = std::exchange(key_, {});
    node.key_span = key_span_.length > 0 ? std::exchange(key_span_, {}) : span;
    return node;
  }

  bool scalar(Node::Kind kind) {
    const std::size_t begin = next_token();
    const std::size_t end = kind == Node::Kind::number ? text_.find_first_not_of("0123456789+-.eE", begin)
                                                       : begin + (text_[begin] == 'f' ? 5 : 4);
    Node& node = add(kind, take(begin, end));
    node.text = log_.file().text(node.span);
    node.truth = node.text == "true";
    return true;
  }

  bool open(Node::Kind kind) {
    const Span bracket = take(next_token(), next_token() + 1);
    if (open_.size() == kDeepestNesting)
      log_.give_up(bracket, "too-deep", fmt::format("values are nested more than {} deep", kDeepestNesting));
    open_.push_back(&add(kind, bracket));
    return true;
  }

  bool close() {
    end_ = next_token() + 1;
    open_.pop_back();
    return true;
  }

  DiagnosticLog& log_;
  std::string_view text_;
  Node& root_;
  std::size_t end_ = 0;  ///< Of the last token.
  std::size_t values_ = 0;
  std::vector<Node*> open_;  ///< Only the innermost gains children, so none of these moves.
  std::string key_;
  Span key_span_;
};

}  // namespace

void parse_document(DiagnosticLog& log, Node& root) {
  const std::string_view text = log.file().text();
  // The parser would skip it unseen, and every place would be off.
  if (text.starts_with("\xEF\xBB\xBF"))
    log.give_up({0, 1}, "syntax", "the file has two byte-order marks", "save it as UTF-8");
  TreeBuilder builder(log, root);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
}

void refuse_repeated_keys(const Node& node, DiagnosticLog& log) {
  std::unordered_map<std::string_view, Span> firsts;
  for (const Node& child : node.children) {
    log.heed_limits();
    refuse_repeated_keys(child, log);
    if (node.kind != Node::Kind::object) continue;
    if (const auto [first, is_new] = firsts.try_emplace(child.key, child.key_span); !is_new) {
      log.error(child.key_span, "duplicate-key", fmt::format("the key {} is repeated", in_quotes(child.key)),
                fmt::format("most programs would silently drop the one on line {}",
                            log.file().line_of(first->second)));
    }
  }
}

std::string pointer_at(const Node& root, Span at) {
  std::string pointer;
  for (const Node* node = &root; at.offset > node->span.offset;) {
    const auto after = std::ranges::partition_point(
        node->children, [&](const Node& child) { return child.key_span.offset <= at.offset; });
    if (after == node->children.begin()) break;
    pointer += '/';
    pointer += node->kind == Node::Kind::object ? pointer_token((after - 1)->key)
                                                : std::to_string(after - node->children.begin() - 1);
    node = &*(after - 1);
  }
  return pointer;
}

std::string pointer_token(std::string_view key) {
  std::string token;
  for (const char c : key) token += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
  return token;
}

}  // namespace clew::dungeon
