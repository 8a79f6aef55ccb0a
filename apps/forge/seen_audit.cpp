#include <fmt/format.h>

#include <filesystem>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"
#include "apps/forge/pages.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace {

/// The string that the object at `opening` has under `key`, or null.
const ScriptToken* string_member(const ScannedScript& script, std::size_t opening, std::string_view key) {
  for (std::size_t at = opening + 1; at < script[opening].partner; at = script.after(at)) {
    if (script[at].unquoted() == key && script[at + 1].is(":") && script[at + 2].is_string() &&
        script[at + 3].is_one_of({",", "}"}))
      return &script[at + 2];
  }
  return nullptr;
}

void add_places(const SourceFile& index, std::string_view code, std::vector<AuditedPlace>& places,
                Budget& budget) {
  const ScannedScript script = scan_script(code, budget);
  const auto base = static_cast<std::size_t>(code.data() - index.text().data());
  std::size_t end = 0;  // Of the array.
  for (std::size_t at = 0; at < script.tokens.size(); ++at) {
    if (script[at].is("PLACES") && script[at + 1].is("="))
      end = script.after(script[at + 2].is("Object") ? at + 5 : at + 2);
    if (at >= end || !script[at].is("{")) continue;
    const ScriptToken* id = string_member(script, at, "id");
    const ScriptToken* href = string_member(script, at, "href");
    if (id == nullptr || href == nullptr || href->text.find("://") != std::string_view::npos) continue;
    places.push_back({std::string(id->unquoted()), std::string(href->unquoted()),
                      index.locate(span_between(base + href->offset, base + href->end()))});
  }
}

bool records_visit(std::string_view page, const std::string& id) {
  const std::string key = "ws:seen:" + id;
  for (std::size_t at = 0; (at = page.find(key, at)) != std::string_view::npos; ++at) {
    if (at + key.size() == page.size() || !is_alnum_or(page[at + key.size()], "-_")) return true;
  }
  // A page that was forged from a world spells the key only when it runs.
  return kind_of_page(page) == PageKind::tale &&
         page.find(fmt::format(R"(name="clew-id" content="{}")", id)) != std::string_view::npos;
}

}  // namespace

std::vector<AuditedPlace> audit_seen(const std::string& root, Diagnostics& diagnostics, Budget& budget) {
  const std::string path = path_in(root, "index.src.html");
  const auto text = read_page(path);
  if (!text)
    diagnostics.push_back(file_error(path, "unreadable", "the front page is missing, or cannot be read"));
  const auto index = text ? SourceFile::from_bytes(path, *text, diagnostics) : std::nullopt;
  if (!index) return {};
  std::vector<AuditedPlace> places;
  for (HtmlScanner scanner(index->text()); const auto piece = scanner.next();) {
    if (piece->is_inside("script")) add_places(*index, piece->text, places, budget);
  }
  if (places.empty()) {
    diagnostics.push_back(file_error(path, "no-places", "no script here lists any place"));
    diagnostics.back().hint = "write const PLACES = [{ id: 'cove', href: 'cove/index.html' }];";
  }
  for (AuditedPlace& place : places) {
    budget.require();
    std::string target = path_in(root, place.page.substr(0, place.page.find_first_of("?#")));
    if (std::error_code ignored; std::filesystem::is_directory(target, ignored))
      target = path_in(target, "index.html");
    const auto page = read_page(target);
    if (!page) {
      place.fault = fmt::format("the page of {} is missing", in_quotes(place.id));
    } else if (!records_visit(*page, place.id)) {
      place.fault = fmt::format("this page never sets {}", in_quotes("ws:seen:" + place.id));
    }
  }
  return places;
}

}  // namespace clew::forge
