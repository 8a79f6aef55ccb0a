// Celf and Ceptre differ in what a name may hold: `a*b` is one name in Celf, and `a<-b` two in Ceptre.

#include <array>
#include <unordered_set>
#include <utility>

#include "worlds/formats/linear/parse/syntax.hpp"

namespace clew::linear {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::size_t kTokensBetweenChecks = 1 << 12;
constexpr std::array<std::string_view, 12> kOperators{
    "-o", "->", "<-", "o-", "=", "==", "<>", "*", "&", "$", "#1", "#2"};
/// Celf allows these within a name.
constexpr std::string_view kConnectives = "*&$";

bool is_decimal(char byte) { return byte >= '0' && byte <= '9'; }

class Lexer {
 public:
  Lexer(Dialect dialect, const DiagnosticLog& log)
      : is_celf_(dialect == Dialect::celf), log_(log), text_(log.file().text()) {}

  std::vector<Token> run() && {
    for (std::size_t at = 0, end = 0; at < text_.size(); at = end) {
      if (text_[at] == '%') {
        end = std::min(text_.find_first_of("\r\n", at), text_.size());
      } else if (starts(at, kNoBreakSpace) || is_one_of(text_[at], " \t\n\r\v\f")) {
        end = at + (starts(at, kNoBreakSpace) ? 2 : 1);
      } else {
        add(at, end = is_celf_ ? celf_end(at) : ceptre_end(at));
      }
    }
    if (is_celf_) split_undeclared();
    tokens_.push_back({"", tokens_.empty() ? Span{} : tokens_.back().span});
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] bool starts(std::size_t at, std::string_view with) const {
    return text_.substr(at).starts_with(with);
  }

  /// Beside its own, each dialect is allowed the bytes that mean nothing else in it.
  [[nodiscard]] bool is_in_name(std::size_t at) const {
    if (at == text_.size() || starts(at, kNoBreakSpace)) return false;
    const char byte = text_[at];
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_decimal(byte) ||
           static_cast<unsigned char>(byte) >= 0x80 || is_one_of(byte, "_'/-?+|~;^") ||
           is_one_of(byte, is_celf_ ? "=<>*#&$" : "\\");
  }

  [[nodiscard]] std::size_t celf_end(std::size_t at) const {
    if (starts(at, "-@") || starts(at, "@-")) return at + 2;
    std::size_t end = at;
    while (is_in_name(end)) ++end;
    return std::max(end, at + 1);
  }

  [[nodiscard]] std::size_t ceptre_end(std::size_t at) const {
    for (const std::string_view pair : {"<-", "->", "==", "<>", "-@", "@-"}) {
      if (starts(at, pair)) return at + 2;
    }
    std::size_t end = at + 1;
    if (is_decimal(text_[at])) {
      while (text_[at] != '0' && end < text_.size() && is_decimal(text_[end])) ++end;
    } else if (text_[at] == '#' || (text_[at] != '_' && is_in_name(at))) {
      while (is_in_name(end) && !starts(end, "->")) ++end;
    }
    return end;
  }

  void add(std::size_t at, std::size_t end) {
    if (tokens_.size() % kTokensBetweenChecks == 0)
      log_.heed_limits(tokens_.size() == tokens_.capacity() ? tokens_.size() * sizeof(Token) : 0);
    const std::string_view word = text_.substr(at, end - at);
    const bool is_comparison = word == "==" || word == "<>";
    const bool is_operator = word == "-@" || contains(kOperators, word);
    tokens_.push_back({word,
                       {static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end - at)},
                       is_in_name(at) && (!is_operator || (is_celf_ && is_comparison))});
  }

  /// Celf would refuse `a*b` unless it is declared. It is then read as it was surely meant.
  void split_undeclared() {
    const auto is_joined = [](const Token& token) {
      return token.is_name && token.text.find_first_of(kConnectives) != std::string_view::npos;
    };
    if (std::ranges::none_of(tokens_, is_joined)) return;
    const std::vector<Token> whole = std::exchange(tokens_, {});
    std::unordered_set<std::string_view> names;
    for (std::size_t i = 0; i + 1 < whole.size(); ++i) {
      // No connective stands before one of these, so that is the end of a variable's name.
      const std::string_view after = whole[i + 1].text;
      const bool ends_operand = after == "-o" || (after.size() == 1 && is_one_of(after[0], ".)}*"));
      if (is_joined(whole[i]) &&
          (after == ":" || (ends_operand && is_one_of(whole[i].text.back(), kConnectives))))
        names.insert(whole[i].text);
    }
    for (const Token& token : whole) {
      const bool splits = is_joined(token) && !names.contains(token.text);
      for (std::size_t at = 0, end = 0; at < token.text.size(); at = end) {
        end = splits ? std::clamp(token.text.find_first_of(kConnectives, at), at + 1, token.text.size())
                     : token.text.size();
        add(token.span.offset + at, token.span.offset + end);
      }
    }
  }

  bool is_celf_;
  const DiagnosticLog& log_;
  std::string_view text_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokens_of(Dialect dialect, const DiagnosticLog& log) { return Lexer(dialect, log).run(); }

}  // namespace clew::linear
