#include <span>
#include <utility>

#include "checker/checker.hpp"
#include "clew/clew.hpp"
#include "reports/reports.hpp"

namespace clew {
namespace {

Result run(Request request, const Options& options) {
  request.thorough = true;
  request.limits.seconds = options.time_limit_seconds;
  request.limits.bytes = options.memory_bytes;
  request.resources.steps_down = true;
  request.resources.spill_folder = options.spill_folder.value_or("");
  request.resources.disk_bytes = options.disk_bytes;
  Workers workers(options.threads);
  return Result(std::make_shared<const Report>(check_world(request, workers)));
}

}  // namespace

std::string_view version() { return CLEW_VERSION; }

Result::Result(std::shared_ptr<const Report> report) : report_(std::move(report)) {}

Verdict Result::verdict() const { return report_->verdict; }

bool Result::ok() const { return exit_code(*report_) == 0; }

std::optional<std::vector<std::string>> Result::win_path() const { return report_->win_path; }

std::string Result::json() const { return check_json(std::span(report_.get(), 1)); }

std::string Result::text() const {
  return errors_text(report_->diagnostics, false) + report_text(*report_, false);
}

Result check_file(const std::string& path, const Options& options) { return run({.world = path}, options); }

Result check_text(std::string_view text, const std::string& name, const Options& options) {
  return run({.world = name, .texts = {{name, std::string(text)}}}, options);
}

}  // namespace clew
