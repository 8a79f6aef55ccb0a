#include "apps/forge/inliner/contexts.hpp"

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

Spot Spots::at(std::size_t offset) {
  using Kind = Spot::Kind;
  if (script_ != nullptr) return in_script(offset);
  switch (context_) {
    case Context::tag: return {Kind::string, JsonPlace::attribute};
    case Context::comment: return {offset == 0 ? Kind::open : Kind::comment, JsonPlace::text};
    case Context::style: return {is_in_style_comment(offset) ? Kind::comment : Kind::open};
    case Context::script: return {};
    case Context::other_script: return {Kind::open, JsonPlace::other_script};
    case Context::markup:
    case Context::plain_text: break;
  }
  return {Kind::open, JsonPlace::text};
}

Spot Spots::in_script(std::size_t offset) const {
  using Kind = Spot::Kind;
  const ScriptToken* token = script_->token_at(offset);
  if (token == nullptr)
    return {std::ranges::binary_search(script_->markup_comments, offset) ? Kind::open : Kind::comment};
  if (token->kind == ScriptToken::Kind::value) return {};
  if (!token->text.starts_with('`') && !token->text.starts_with('}'))
    return {Kind::string, JsonPlace::script_string};
  const auto index = static_cast<std::size_t>(token - script_->tokens.data());
  const bool is_raw = index > 0 && (*script_)[index - 1].is("raw");
  return {Kind::string, is_raw ? JsonPlace::raw_template : JsonPlace::script_template};
}

bool Spots::is_in_style_comment(std::size_t offset) {
  for (; read_ < offset; ++read_) {
    if (text_.substr(read_, 2) != (is_in_comment_ ? "*/" : "/*")) continue;
    is_in_comment_ = !is_in_comment_;
    ++read_;
  }
  return is_in_comment_;
}

}  // namespace clew::forge
