#pragma once

// World in, report out: the path that the command line and the library share.

#include <optional>
#include <string>

#include "reports/report.hpp"
#include "support/budget.hpp"
#include "support/source_file.hpp"
#include "support/workers.hpp"
#include "worlds/model.hpp"

namespace clew {

struct Request {
  std::string world;  ///< The path.
  /// The world's bytes, if they are not to be read from the path.
  std::optional<std::string> text;
  std::string format;
  std::optional<Requirement> requirement;
  /// Moves to play first. The state after them is then the start.
  std::optional<SourceFile> after;
  bool audit_whole = false;
  Limits limits;
  /// Whether to gather the detail of the profile, which takes extra time.
  bool profile = false;
};

/// Every check, figure and finding.
[[nodiscard]] Report check_world(const Request& request, Workers& workers);
/// The same for a model that is already made.
[[nodiscard]] Report check_model(const Model& model, const Request& request, Workers& workers);

/// Searches only as far as the nearest win. If the report has a `win_path`, its verdict means nothing.
[[nodiscard]] Report solve_world(const Request& request, Workers& workers);

/// What can be said without a search.
[[nodiscard]] Validation validate_world(const std::string& path, const std::string& format);

}  // namespace clew
