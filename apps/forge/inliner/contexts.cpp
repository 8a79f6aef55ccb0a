#include "apps/forge/inliner/contexts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew::forge {

std::string_view type_of(const Piece& piece) {
  return trimmed(piece.attribute("type").substr(0, piece.attribute("type").find(';')));
}

bool is_javascript(const Piece& piece) {
  const std::string_view type = type_of(piece);
  return type.empty() || equals_in_any_case(type, "module") ||
         has_ending(type, {"/javascript", "/ecmascript"});
}

Context context_of(const Piece& piece) {
  if (piece.kind == Piece::Kind::comment) return Context::comment;
  if (piece.kind != Piece::Kind::raw_text)
    return piece.kind == Piece::Kind::text ? Context::markup : Context::tag;
  if (!piece.is_of("script")) return piece.is_of("style") ? Context::style : Context::plain_text;
  return is_javascript(piece) || has_ending(type_of(piece), {"javascript", "ecmascript", "json", "importmap"})
             ? Context::script
             : Context::other_script;
}

Placement PlacementFinder::at(std::size_t offset) {
  using Kind = Placement::Kind;
  constexpr JsonEscapes kInText{"&<>", JsonEscapes::Form::entity};
  if (script_ != nullptr) return in_script(offset);
  switch (context_) {
    case Context::tag: return {Kind::string, {"&<>'\" \t\n", JsonEscapes::Form::entity}};
    case Context::comment: return {offset == 0 ? Kind::open : Kind::comment, kInText};
    case Context::style: return {is_in_style_comment(offset) ? Kind::comment : Kind::open};
    case Context::script: return {};
    case Context::other_script: return {Kind::open, {"<"}};
    case Context::markup:
    case Context::plain_text: break;
  }
  return {Kind::open, kInText};
}

Placement PlacementFinder::in_script(std::size_t offset) const {
  using Kind = Placement::Kind;
  const ScriptToken* token = script_->token_at(offset);
  if (token == nullptr)
    return {std::ranges::binary_search(script_->markup_comments, offset) ? Kind::open : Kind::comment};
  if (token->kind == ScriptToken::Kind::value) return {};
  if (!token->text.starts_with('`') && !token->text.starts_with('}'))
    return {Kind::string, {"\\'\"\n", JsonEscapes::Form::backslash}};
  const auto index = static_cast<std::size_t>(token - script_->tokens.data());
  const bool is_raw = index > 0 && (*script_)[index - 1].is("raw");
  return {Kind::string, is_raw ? JsonEscapes{"`$"} : JsonEscapes{"\\`$", JsonEscapes::Form::backslash}};
}

bool PlacementFinder::is_in_style_comment(std::size_t offset) {
  for (; read_ < offset; ++read_) {
    if (text_.substr(read_, 2) != (is_in_comment_ ? "*/" : "/*")) continue;
    is_in_comment_ = !is_in_comment_;
    ++read_;
  }
  return is_in_comment_;
}

std::string safe_in_script(std::string_view code, Budget& budget) {
  const std::size_t comment = code.find("<!--");
  std::size_t closing = find_tag(code, "</script");
  std::size_t opening = find_tag(code, "<script", comment);
  const ScannedScript script = scan_script(closing == kNone ? "" : code, budget);
  std::string safe;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = std::min(opening, closing)) != kNone;) {
    safe += code.substr(done, at + 1 - done);
    if (at == opening) {
      safe += fmt::format("\\u{:04x}", static_cast<int>(code[at + 1]));
      done = at + 2;
      opening = find_tag(code, "<script", done);
    } else {
      const ScriptToken* token = script.token_at(at);
      const bool compares = token != nullptr && token->kind == ScriptToken::Kind::symbol;
      safe += compares ? ' ' : '\\';
      done = at + 1;
      closing = find_tag(code, "</script", done);
    }
  }
  return safe.append(code.substr(done));
}

std::string safe_in_style(std::string_view style) {
  std::string safe;
  for (std::size_t at = 0; (at = find_tag(style, "</style")) != kNone; style.remove_prefix(at + 1))
    safe.append(style.substr(0, at)).append("<\\");
  return safe.append(style);
}

}  // namespace clew::forge
