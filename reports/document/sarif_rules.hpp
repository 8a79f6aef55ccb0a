#pragma once

#include <string>
#include <string_view>

namespace clew {

/// What SARIF says of one kind of result.
struct SarifRule {
  std::string summary;
  std::string_view description;
  std::string_view help;
  /// The check that such a result can fail, or nothing.
  std::string_view check = {};
};

/// For the code of a finding or a diagnostic, or a rule of the log's own. Any code has one.
[[nodiscard]] SarifRule sarif_rule(std::string_view id);

}  // namespace clew
