#include "reports/tale/tale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "clew/clew.hpp"
#include "reports/markup.hpp"

namespace clew {

bool is_safe_link(std::string_view link) {
  // A browser drops controls and leading spaces before it looks for the scheme.
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (link.empty() || link.front() == ' ' || std::ranges::any_of(link, is_control)) return false;
  const std::size_t end = link.find_first_of(":/?#");
  if (end == std::string_view::npos || link[end] != ':') return true;
  std::string scheme(link.substr(0, end));
  for (char& c : scheme) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return scheme == "http" || scheme == "https" || scheme == "file";
}

std::string as_tale(const Model& model, const Report& check, const TaleOptions& options) {
  const About& about = model.about;
  const auto passed = std::ranges::count(check.checks, true, &Check::passed);
  const std::string link = options.back_link && is_safe_link(*options.back_link)
                               ? fmt::format("<a href=\"{}\">{}</a>\n", xml_text(*options.back_link),
                                             xml_text(options.back_label))
                               : "";
  return fmt::format(R"(<!-- Forged by clew {0}. Edit the world, not this file. -->
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="clew {0}">
<title>{1}</title>
<meta name="clew-id" content="{2}">
<meta name="clew-byline" content="{3}">
<meta name="clew-accent" content="{4}">
<meta name="clew-chip" content="{5}/{6}">
<meta name="description" content="{7}">
{8}<h1>{1}</h1>
<p>{7}</p>
</html>
)",
                     version(), xml_text(about.title), xml_text(about.id), xml_text(about.byline),
                     xml_text(about.accent), passed, check.checks.size(), xml_text(about.intro), link);
}

}  // namespace clew
