#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "apps/cli/commands.hpp"
#include "apps/forge/forge.hpp"
#include "checker/checker.hpp"
#include "reports/reports.hpp"
#include "reports/terminal.hpp"
#include "reports/wording.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

namespace fs = std::filesystem;
using forge::PageKind;

/// Nobody asked for the check of an included world, so it must not keep them waiting.
constexpr double kSecondsForIncludedWorld = 5;

/// One page to make, from a world, a source or a folder.
struct PageJob {
  PageKind kind;
  std::string input;
  std::string output;
};

class ForgeRun {
 public:
  explicit ForgeRun(Invocation& run) : run_(run) {}

  int run() {
    if (options_.audits_seen) {
      int code = 0;
      for (const std::string& root : inputs_or(forge::git_root()))
        code = worse(code, within_limits(root + " was not audited",
                                         [&](Budget& budget) { return audit(root, budget); }));
      return code;
    }
    Diagnostics diagnostics;
    std::vector<PageJob> jobs;
    const auto list = [&](Budget& budget) {
      jobs = list_jobs(diagnostics, budget);
      return 0;
    };
    if (within_limits("nothing was forged", list) != 0) return kNoAnswer;
    show(diagnostics);
    int code = has_errors(diagnostics) ? kRefused : 0;
    if (jobs.empty() && code != 0) return code;
    require_sense(jobs);
    std::size_t done = 0;
    for (const PageJob& job : jobs) {
      const int result = is_interrupted() ? kNoAnswer : attempt(job);
      if (result == 0) ++done;
      code = worse(code, result);
    }
    if (jobs.size() > 1) {
      say(fmt::format("{} of {} {}.", done, counted(jobs.size(), "page"),
                      !options_.only_compares ? "forged"
                      : done == 1             ? "is current"
                                              : "are current"));
    }
    return code;
  }

 private:
  [[nodiscard]] std::vector<std::string> inputs_or(const std::string& folder) const {
    return arguments_.worlds.empty() ? std::vector{folder} : arguments_.worlds;
  }

  /// The exit code of `work`, which has the limits to itself. `loss` says what a stop costs.
  int within_limits(const std::string& loss, const std::function<int(Budget&)>& work) const {
    run_.start_clock();
    Budget budget(run_.limits());
    try {
      return work(budget);
    } catch (const OutOfBudget&) {
      tell_error(fmt::format("{}, since the run was stopped by: {}", loss, name_of(budget.reason())));
      return kNoAnswer;
    }
  }

  int audit(const std::string& root, Budget& budget) const {
    Diagnostics diagnostics;
    const std::vector<forge::AuditedPlace> places = forge::audit_seen(root, diagnostics, budget);
    for (const forge::AuditedPlace& place : places) {
      if (place.fault.empty()) {
        say(fmt::format("{}: sets ws:seen:{}", place.page, place.id));
      } else {
        diagnostics.push_back({options_.is_strict ? Severity::error : Severity::warning, "visit-not-recorded",
                               place.fault, place.location});
      }
    }
    show(diagnostics);
    if (places.empty()) return kRefused;
    say(fmt::format("{} of {} record a visit.", places.size() - diagnostics.size(),
                    counted(places.size(), "page")));
    return has_errors(diagnostics) ? 1 : 0;
  }

  std::vector<PageJob> list_jobs(Diagnostics& diagnostics, Budget& budget) const {
    std::vector<PageJob> jobs;
    std::map<fs::path, std::string> inputs_by_page;
    const auto add = [&](PageKind kind, const std::string& input, const std::string& page) {
      std::error_code ignored;
      const auto [old, is_new] =
          inputs_by_page.emplace(fs::absolute(page, ignored).lexically_normal(), input);
      if (is_new) {
        jobs.push_back({kind, input, output_.value_or(page)});
      } else if (old->second != input && !fs::equivalent(old->second, input, ignored)) {
        throw OutputError(fmt::format("{} would be made from both {} and {}", in_quotes(page),
                                      in_quotes(old->second), in_quotes(input)));
      }
    };
    for (const std::string& input : inputs_or(forge::git_root())) {
      if (!options_.all && !options_.shelf) {
        add(forge::is_source(input) ? PageKind::inlined : PageKind::tale, input, forge::page_path_of(input));
      } else if (std::error_code ignored; !fs::is_directory(input, ignored)) {
        throw OutputError(fmt::format("{} takes a folder, and {} is not one",
                                      options_.all ? "--all" : "--shelf", in_quotes(input)));
      } else if (options_.all) {
        for (const std::string& source : forge::sources_under(input, diagnostics, budget))
          add(PageKind::inlined, source, forge::page_path_of(source));
      }
    }
    // Last, so that a shelf shows the pages of this run.
    for (const std::string& folder : inputs_or(".")) {
      if (options_.shelf) add(PageKind::shelf, folder, forge::path_in(folder, "index.html"));
    }
    return jobs;
  }

  void require_sense(const std::vector<PageJob>& jobs) const {
    if (jobs.empty())
      throw OutputError(
          fmt::format("there is no .src.html under {}", in_quotes(inputs_or(forge::git_root()).front())));
    if (output_ && jobs.size() > 1)
      throw OutputError(fmt::format("-o names one page, but there are {} to make", jobs.size()));
    if (options_.only_compares && output_ == "-") throw OutputError("--check needs a file to compare with");
    if (options_.back_link && !forge::is_safe_link(*options_.back_link))
      throw OutputError("--back-link must be a relative address, or one of http, https or file");
    const bool has_world = std::ranges::count(jobs, PageKind::tale, &PageJob::kind) > 0;
    const bool speaks_of_worlds = options_.back_link || !request_.format.empty() || !request_.win.empty() ||
                                  !request_.lose.empty() || request_.after;
    if (speaks_of_worlds && !has_world)
      throw OutputError(
          "--back-link, --format, --win, --lose and --after are for a world, not a source or a shelf");
  }

  void say(const std::string& line) const { run_.print(printable(line) + "\n"); }

  void show(const Diagnostics& diagnostics) const {
    Terminal out(colour_);
    for (const Diagnostic& diagnostic : diagnostics) out.add(diagnostic);
    tell(out.text());
  }

  /// A page that cannot be made does not stop the others.
  int attempt(const PageJob& job) {
    try {
      if (job.kind == PageKind::tale) require_world(job.input);
      if (!options_.only_compares) require_replaceable(job);
      if (job.kind == PageKind::tale) return forge_world(job);
      return within_limits(job.output + " was not forged", [&](Budget& budget) {
        return job.kind == PageKind::inlined ? forge_source(job, budget) : forge_shelf(job, budget);
      });
    } catch (const OutputError& error) {
      tell_error(error.what());
      return kRefused;
    }
  }

  void require_world(const std::string& input) const {
    if (input == "-" && !output_) throw OutputError("a world on standard input needs -o");
    if (input.ends_with(".html"))
      throw OutputError(
          fmt::format("{} is a page: name a world, or a source that ends in .src.html", in_quotes(input)));
    if (std::error_code ignored;
        !fs::is_directory(input, ignored) || fs::exists(files_of_world(input).front(), ignored))
      return;
    std::vector<std::string> nouns;
    for (const Format& format : formats()) {
      if (format.folder) nouns.emplace_back(format.noun);
    }
    throw OutputError(
        fmt::format("{} is a folder, but no {}: use --all for its sources, or --shelf for its pages",
                    in_quotes(input), listed(nouns, "or")));
  }

  void require_replaceable(const PageJob& job) const {
    const std::string& path = job.output;
    if (path == "-") return;
    std::error_code ignored;
    if (forge::is_source(path)) refuse_to_overwrite(path, "is the name of a source");
    if (forge::is_source(resolved_path(path))) refuse_to_overwrite(path, "leads to a source");
    // That the input is missing is the better complaint.
    if (job.input != "-" && !fs::exists(job.input, ignored)) return;
    require_safe_output(path, OutputKind::forged_page, arguments_);
    if (options_.force || output_ || job.kind == PageKind::inlined) return;
    const PageKind kind = forge::kind_of_page(forge::read_page(path).value_or(""));
    if (kind == job.kind || kind == PageKind::hand_written) return;  // The second can only be empty by now.
    refuse_to_overwrite(path, fmt::format("was made from {}; -o names another file, and --force replaces it",
                                          kind == PageKind::inlined ? "a .src.html"
                                          : kind == PageKind::tale  ? "a world"
                                                                    : "a folder of tales"));
  }

  int deliver(const PageJob& job, const std::string& page, const std::string& summary) const {
    if (options_.only_compares) {
      if (auto drift = forge::drift_of(job.output, page)) {
        drift->message +=
            fmt::format("; forge {} again", job.kind == PageKind::shelf ? "the shelf" : job.input);
        show({*drift});
        return 1;
      }
      say(job.output + ": current");
      return 0;
    }
    require_replaceable(job);  // The check may have taken a long time.
    write_whole(job.output, page);
    say(fmt::format("{}: {} ({})", job.output, summary, as_size(page.size())));
    return 0;
  }

  Report check(Request request, std::optional<World>& world) const {
    const ProgressLine progress(request.limits);
    return check_keeping_world(request, run_.workers, world);
  }

  int forge_world(const PageJob& job) const {
    std::optional<World> world;
    const Report report = check(run_.request_for(job.input), world);
    tell_errors(report.diagnostics);
    const int code = exit_code(report);
    if (code == kRefused) return code;
    const char* fault = code != kNoAnswer                   ? "it fails its checks"
                        : blocking_check(report) != nullptr ? "one of its checks is undecided"
                                                            : "its check did not finish";
    if (!world || is_interrupted() || (code != 0 && !options_.force)) {
      tell(report_text(report, colour_) + "\n");
      tell_error(fmt::format("{} was not forged, since {}", job.input,
                             is_interrupted() ? "the run was interrupted" : fault));
      if (world && !is_interrupted())
        tell("note: --force forges it all the same, with a chip that is not green\n");
      return code == 0 ? kNoAnswer : code;
    }
    tell(warnings_text(report.diagnostics, colour_));
    if (code != 0)
      tell_warning(fmt::format("{} is forged by force: {}, so its chip is not green", job.input, fault));
    world->requirement = request_.requirement.value_or(world->requirement);
    const std::string after =
        report.after ? fmt::format(" after {}", counted(report.after->size(), "move")) : "";
    if (report.after)
      world->assumptions.push_back(fmt::format("the tale begins{}, and is checked only from there", after));
    const std::string win = report.win_path
                                ? fmt::format(", {} in {}", report.judges_each_ending() ? "an ending" : "won",
                                              counted(report.win_path->size(), "move"))
                                : "";
    const std::string_view ruin = forge::ruin_warning(*world, report);
    return within_limits(job.output + " was not forged", [&](Budget& budget) {
      budget.require(forge::bytes_to_forge(*world));
      return deliver(job, forge::as_tale(*world, report, options_.back_link, options_.back_label),
                     fmt::format("forged from {}, {}{}{}{}{}", job.input, label_of(report), after, win,
                                 ruin.empty() ? "" : ", but it ", ruin));
    });
  }

  /// Only a warning: the page runs its own engine, whose rules may not be clew's.
  void warn_if_faulty(const std::string& path, const Budget& budget) {
    if (!checked_.insert(path).second || !seems_a_world(path)) return;
    Request request{.world = path, .fixes = Fixes::never, .limits = request_.limits};
    request.limits.seconds =
        request.limits.seconds ? *request.limits.seconds - budget.seconds() : kSecondsForIncludedWorld;
    std::optional<World> world;
    const Report report = check(std::move(request), world);
    if (exit_code(report) != 1) return;
    const std::string why =
        report.verdict == Verdict::proved ? "" : fmt::format(" ({})", name_of(report.verdict));
    show({{Severity::warning,
           "faulty-world",
           fmt::format("this included world fails its checks{}", why),
           {path},
           fmt::format("'clew check {}' shows why", path)}});
  }

  int forge_source(const PageJob& job, Budget& budget) {
    Diagnostics diagnostics;
    const auto inlined = forge::inline_source(job.input, options_.is_strict, diagnostics, budget);
    show(diagnostics);
    const auto is_fatal = [](const Diagnostic& one) {
      return one.severity == Severity::error && one.code != "large-asset";
    };
    if (!inlined) return std::ranges::any_of(diagnostics, is_fatal) ? kRefused : 1;
    for (const std::string& path : inlined->includes) {
      if (std::error_code ignored; fs::equivalent(path, job.output, ignored))
        refuse_to_overwrite(job.output, in_quotes(job.input) + " includes");
      if (!options_.only_compares && !is_interrupted() && !budget.exhausted()) warn_if_faulty(path, budget);
    }
    if (is_interrupted()) return kNoAnswer;
    return deliver(
        job, inlined->page,
        fmt::format("forged from {} and {}", job.input, counted(inlined->includes.size(), "included file")));
  }

  int forge_shelf(const PageJob& job, Budget& budget) const {
    Diagnostics diagnostics;
    const std::string place = job.output == "-" ? forge::path_in(job.input, "index.html") : job.output;
    const forge::Shelf shelf = forge::make_shelf(options_.shelf_title, job.input, place, diagnostics, budget);
    show(diagnostics);
    return has_errors(diagnostics) ? kRefused
                                   : deliver(job, shelf.page, "a shelf of " + counted(shelf.tales, "tale"));
  }

  Invocation& run_;
  const Arguments& arguments_ = run_.arguments;
  const ForgeOptions& options_ = arguments_.forge;
  const std::optional<std::string> output_ = arguments_.output(OutputKind::forged_page);
  const Request& request_ = arguments_.request;
  bool colour_ = wants_colour(Stream::error);
  std::set<std::string> checked_;
};

}  // namespace

int run_forge(Invocation& run) {
  const int code = run.read_moves();
  return code != 0 ? code : ForgeRun(run).run();
}

}  // namespace clew::cli
