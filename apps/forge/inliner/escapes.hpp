#pragma once

// Keeps what is put into a page from being read as markup or code.

#include <string>
#include <string_view>

#include "support/budget.hpp"

namespace clew::forge {

/// The same JavaScript or JSON, with nothing that would end its element or keep the real end from being seen.
[[nodiscard]] std::string safe_in_script(std::string_view code, Budget& budget);
[[nodiscard]] std::string safe_in_style(std::string_view style);

/// Where a JSON text is put.
enum class JsonPlace { code, script_string, script_template, raw_template, text, attribute, other_script };

/// `json`, spelt so that whoever reads it at that place gets the same value.
[[nodiscard]] std::string json_for(JsonPlace place, std::string_view json);

}  // namespace clew::forge
