#pragma once

// What every command shares: its arguments, its messages, its outputs, and the run itself.

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/simulate/plan.hpp"
#include "checker/report.hpp"
#include "checker/request.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"
#include "reports/maps/views/request.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "support/network.hpp"
#include "support/terminal.hpp"
#include "support/workers.hpp"

namespace clew::cli {

inline constexpr int kRefused = 2;
inline constexpr int kNoAnswer = 3;

/// `none` is no file, an empty one, a pipe or a device: writing there loses nothing. `foreign` is all that is
/// not known to be clew's.
enum class OutputKind {
  none,
  foreign,
  json_report,
  report_page,
  sarif,
  junit,
  csv,
  markdown,
  trace,
  map,
  exported_world,
  forged_page,
  transcript,
  save
};

inline constexpr std::string_view kBotPrefix = "exec:";

struct PlayOptions {
  std::string player = "human";
  std::optional<std::uint64_t> seed;
  bool warn = false;
  std::uint32_t max_moves = 1000;
  double reply_seconds = 60;
  std::optional<std::string> restore;
};

struct ForgeOptions {
  bool all = false;
  bool shelf = false;
  std::string shelf_title = "The Shelf";
  bool only_compares = false;
  bool audits_seen = false;
  bool is_strict = false;
  bool force = false;
  std::optional<std::string> back_link;
  std::string back_label;
};

/// What the command line says.
struct Arguments {
  std::string command;
  std::vector<std::string> worlds;
  Request request{.fixes = Fixes::never};  ///< For each of them.
  std::map<OutputKind, std::string> outputs;
  std::optional<std::string> moves;  ///< Of `replay`, or of `--after`.
  bool watch = false;
  bool fix = false;
  bool query = false;
  bool scaling = false;
  std::optional<std::size_t> finding;
  unsigned threads = 0;
  std::optional<std::string> checkpoint;
  double checkpoint_seconds = 60;
  std::string language;  ///< Of `export` or `generate`.
  std::string view;
  MapRequest map;
  ForgeOptions forge;
  PlayOptions play;
  simulation::Plan plan;

  [[nodiscard]] std::optional<std::string> output(OutputKind kind) const {
    return outputs.contains(kind) ? std::optional(outputs.at(kind)) : std::nullopt;
  }
};

// What goes to standard error. A failure to write there has nowhere to be reported.

void tell(std::string_view text);
/// These are one line each, after "clew: error: " or the like.
void tell_error(std::string_view message);
void tell_warning(std::string_view message);
/// About a run that goes on. It takes the place of the progress line.
void tell_note(std::string_view message);
/// The errors among them, and how many those are.
void tell_errors(const Diagnostics& diagnostics);

/// One line, redrawn in place and erased at the end. It appears only on a terminal, and only once a run has
/// taken long enough to wonder about.
class ProgressLine {
 public:
  /// It shows the progress of work within `limits`; without `words`, as that of a search.
  explicit ProgressLine(Limits& limits, std::function<std::string(const Progress&)> words = nullptr);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

 private:
  std::optional<double> last_shown_;
};

// The files that a run writes.

/// Throws OutputError unless every file that `arguments` names can be written without harm, so that a long
/// run is not wasted. An output replaces only an empty file, or one of its own kind that is no input.
void require_safe_outputs(const Arguments& arguments);
/// The same for one file.
void require_safe_output(const std::string& path, OutputKind kind, const Arguments& arguments);

/// Throws OutputError. `what` goes on from "which", as in "is a saved game".
[[noreturn]] void refuse_to_overwrite(const std::string& path, const std::string& what);

/// Whether one of the outputs is standard output, which must then hold nothing else.
[[nodiscard]] bool claims_standard_output(const Arguments& arguments);

struct Output {
  OutputKind kind;
  std::function<std::string()> make;
};

/// Makes and writes those that `arguments` asks for, if all of its outputs are still safe: the user may have
/// made a file of one of their names meanwhile. Throws OutputError.
void write_outputs(const Arguments& arguments, std::initializer_list<Output> outputs);

/// The folder that --checkpoint names, and that of each world.
[[nodiscard]] std::vector<std::string> checkpoint_folders(const Arguments& arguments);

/// Of several worlds' exit codes, a refusal outranks a fault, and a fault outranks no answer.
[[nodiscard]] int worse(int a, int b);

/// One run of a command. From its start, interrupts are counted.
class Invocation {
 public:
  /// `network` is null, or this is its rank 0.
  Invocation(Arguments& given, Network* network);

  /// To standard output, unless an output has claimed that.
  void print(std::string_view text) const;

  /// From now on, the time limit runs for one more world.
  void start_clock() { began_ = std::chrono::steady_clock::now(); }
  /// For work on that world outside its search.
  [[nodiscard]] Limits limits() const;
  /// Each piece of work on it has the time limit to itself.
  [[nodiscard]] Request request_for(const std::string& world) const;
  /// It starts the clock, which all of the work shares.
  [[nodiscard]] Request timed_request(const std::string& world);

  /// Gives every later request the moves of --after. If they cannot be read, it says why and gives an exit
  /// code.
  [[nodiscard]] int read_moves();
  void forget_moves();

  /// Runs `how` with those moves, a progress line, the checkpoint and the other ranks, and tells of its
  /// errors.
  Report search(const std::string& world, const std::function<Report(const Request&, Workers&)>& how);
  /// Once all output is written, removes the checkpoints whose searches need not go on.
  void discard_spent_checkpoints();

  Arguments& arguments;
  Workers workers;

 private:
  /// For the next world; null if none is wanted.
  [[nodiscard]] Checkpoint* begin_checkpoint();
  void end_checkpoint(const Report& report);

  Network* network_;
  std::optional<std::chrono::steady_clock::time_point> began_;
  Diagnostics moves_errors_;
  Stop moves_stop_ = Stop::none;
  std::deque<Checkpoint> checkpoints_;
  std::vector<Checkpoint*> spent_;
  bool makes_folder_ = false;  ///< The one that holds the checkpoints of several worlds.
};

}  // namespace clew::cli
