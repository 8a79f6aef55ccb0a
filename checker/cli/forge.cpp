#include "checker/cli/forge.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "checker/checker.hpp"
#include "checker/cli/commands.hpp"
#include "checker/cli/console.hpp"
#include "checker/cli/outputs.hpp"
#include "checker/forge/pages.hpp"
#include "reports/tale/tale.hpp"
#include "reports/text.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

int forge_world(const Arguments& arguments, Request request, Workers& workers) {
  const ForgeOptions& options = arguments.forge;
  const std::string path = arguments.output.value_or(forge::page_path_of(request.world));
  const auto old = forge::read_page(path);
  if (old && !options.force && !options.only_compares &&
      forge::kind_of_page(*old) == forge::PageKind::hand_written)
    throw OutputError(fmt::format("will not overwrite {}, which no forge made", in_quotes(path)));
  std::optional<Model> model;
  const Report report = check_keeping_model(request, workers, model);
  const bool colour = wants_colour(STDERR_FILENO);
  tell(errors_text(report.diagnostics, colour));
  const int code = exit_code(report);
  if (code == kRefused) return code;
  if (code != 0 && (!options.force || !model)) {
    tell(report_text(report, colour));
    return code;
  }
  model->requirement = request.requirement.value_or(model->requirement);
  const std::string page = as_tale(*model, report, {options.back_link, options.back_label});
  if (!options.only_compares) {
    write_whole(path, page);
  } else if (const auto drift = forge::drift_of(path, page)) {
    tell(errors_text({*drift}, colour));
    return 1;
  }
  return 0;
}

}  // namespace

int run_forge(const Arguments& arguments, const Request& request, Workers& workers) {
  if (arguments.output && arguments.worlds.size() > 1) throw OutputError("-o is for one page");
  int code = 0;
  for (const std::string& world : arguments.worlds) {
    Request one = request;
    one.world = world;
    code = worse(code, forge_world(arguments, std::move(one), workers));
  }
  return code;
}

}  // namespace clew::cli
