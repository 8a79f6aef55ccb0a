// The only file that includes CLI11, which is slow to compile.

#include "apps/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <new>
#include <span>

#include "apps/cli/commands.hpp"
#include "clew/clew.hpp"
#include "engine/explicit/external/ranks/coordinator.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  clew new tale                               start from a small world that works
  clew check tale.js                          prove it, or find how a player gets stranded
  clew check tales/*.js --json report.json    check many, with a report for CI
  clew check tale.js --fix | git apply        apply the fixes that it has checked
  clew solve tale.js --after moves.txt        can I still win from here, and how?
  clew play tale.js --warn                    play it, and hear at once if a move is fatal
  clew check tale.js --html report.html       step through each finding, with maps
  clew map tale.js -o map.svg                 draw how the game advances
  clew profile tale.js --time-limit 10        why is it slow, and what do I change?
  clew simulate tale.js --exact               how often, and how soon, does it end each way?
  clew forge tale.js -o tale.html             ship it as one web page that plays it
  clew check --help                           the options of one command

Exit codes: 0 all is well, 1 the world has a fault, 2 the input was refused,
3 a limit or an interrupt came before an answer, or a check was not decided.)";

CLI::Option* add_value(CLI::App& app, const Option& option) {
  using Count = OptionValue::Count;
  const auto store = [&option](const std::string& text) {
    try {
      option.value.store(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(option.names, error.what());
    }
  };
  if (option.value.count == Count::none) return app.add_flag_callback(option.names, [store] { store(""); });
  if (const auto range = option.value.range) {
    const auto store_number = [store](std::int64_t number) { store(std::to_string(number)); };
    return app.add_option_function<std::int64_t>(option.names, store_number)
        ->check(CLI::Range(range->first, range->second).description(""));
  }
  if (!option.repeats()) return app.add_option_function<std::string>(option.names, store);
  const auto store_each = [store](const std::vector<std::string>& all) { std::ranges::for_each(all, store); };
  return app.add_option_function<std::vector<std::string>>(option.names, store_each)
      ->allow_extra_args(option.is_operand())
      ->delimiter(option.value.count == Count::comma_separated ? ',' : '\0');
}

void add_option(CLI::App& app, const Option& option) {
  CLI::Option* added = add_value(app, option)
                           ->description(option.help)
                           ->type_name(option.value.name)
                           ->required(option.rule.is_required);
  if (!option.rule.needs.empty()) added->needs(app.get_option(option.rule.needs));
  for (const std::string& other : split(option.rule.excludes, ' ')) added->excludes(app.get_option(other));
}

void tell_misuse(CLI::App& app, std::string message, const std::string& first) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::string unknown = first;
  std::vector<std::string> known;
  if (chosen.empty()) {
    message = fmt::format("{} is not a command", in_quotes(first));
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    known.insert(known.end(), {"--help", "--version"});
  } else if (const auto extras = chosen.front()->remaining(); !extras.empty()) {
    unknown = extras.front().substr(0, extras.front().find('='));
    message = fmt::format("'{}' does not take {}", chosen.front()->get_name(), in_quotes(unknown));
    for (const CLI::Option* option : chosen.front()->get_options()) known.push_back(option->get_name());
  }
  std::string hint = did_you_mean(unknown, {known.begin(), known.end()});
  if (hint.empty()) {
    hint = !chosen.empty()        ? fmt::format("see 'clew {} --help'", chosen.front()->get_name())
           : seems_a_world(first) ? fmt::format("did you mean 'clew check {}'?", first)
                                  : "see 'clew --help'";
  }
  tell_error(message);
  tell(fmt::format("note: {}\n", printable(hint)));
}

/// Gives an exit code if the run is over, since help, the version or an error has been printed.
std::optional<int> parse_arguments(std::span<const char* const> words, Arguments& arguments) {
  CLI::App app("clew proves that a game world can always be won, or shows how a player gets stranded.\n",
               "clew");
  app.set_version_flag("--version", fmt::format("clew {}", version()), "Print the version and exit");
  app.require_subcommand(1);
  app.get_formatter()->column_width(28);
  const std::vector<Option> options = all_options(arguments);
  for (const Command& command : commands()) {
    CLI::App& parser = *app.add_subcommand(std::string(command.name), std::string(command.summary));
    parser.footer(fmt::format("Examples:\n{}", command.examples));
    for (const Option& option : options) {
      if (option.is_for(command.name)) add_option(parser, option);
    }
    parser.callback([&] {
      arguments.command = command.name;
      if (command.complete != nullptr) command.complete(arguments);
    });
  }
  app.footer(kOverview);
  try {
    app.parse(static_cast<int>(words.size()), words.data());
    return std::nullopt;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    words.size() <= 1 ? tell(app.help()) : tell_misuse(app, error.what(), words[1]);
  } catch (const std::invalid_argument& error) {
    tell_misuse(app, error.what(), words[1]);
  }
  return kRefused;
}

int reporting_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const OutputError& error) {
    tell_error(error.what());
    return kRefused;
  } catch (const std::bad_alloc&) {
    tell_error("out of memory");
  } catch (const std::exception& error) {
    tell_error(error.what());
  }
  return kNoAnswer;
}

int run_command(std::span<const char* const> words, Network* network) {
  Arguments arguments;
  if (const std::optional<int> code = parse_arguments(words, arguments)) return *code;
  require_safe_outputs(arguments);
  Invocation invocation(arguments, network);
  const int code = std::ranges::find(commands(), arguments.command, &Command::name)->run(invocation);
  invocation.discard_spent_checkpoints();
  return code;
}

/// In a job that mpirun started, rank 0 runs the command, and the others only serve its searches.
int run_as_a_rank(std::span<const char* const> words) {
  // mpirun lends each rank a terminal, wherever its output goes in the end.
  distrust_terminals();
  const std::unique_ptr<Network> network = join_network(CLEW_MODULE_FOLDER);
  // A rank that was asked about another world would otherwise exit with 0, which reads as a proof.
  if (!external::all_agree(*network, fmt::format("{}\n{}", version(), fmt::join(words.subspan(1), "\n")))) {
    throw OutputError(
        "the ranks of this job have different commands or versions of clew; they share one search, so to run "
        "each by itself, set CLEW_MPI=0");
  }
  if (network->rank() == 0) {
    const int code = reporting_errors([&] { return run_command(words, network.get()); });
    external::dismiss(*network);
    return code;
  }
  // A signal comes to all ranks, and rank 0 needs the others to save and to report.
  count_interrupts();
  try {
    external::serve(*network);
  } catch (const std::exception& error) {
    // Leaving in good order would wait for rank 0, which is waiting for this one.
    tell_error(fmt::format("rank {}: {}", network->rank(), error.what()));
    std::_Exit(kNoAnswer);
  }
  return 0;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  survive_file_size_limit();
  const std::span<const char* const> words(argv, argv + argc);
  const std::string_view wish = environment("CLEW_MPI");
  const bool is_a_rank = wish.empty() ? !environment("OMPI_COMM_WORLD_SIZE").empty() : wish != "0";
  return reporting_errors([&] { return is_a_rank ? run_as_a_rank(words) : run_command(words, nullptr); });
}

}  // namespace clew::cli
