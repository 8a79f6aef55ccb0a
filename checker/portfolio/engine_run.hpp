#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "checker/moves_file.hpp"
#include "checker/report.hpp"
#include "checker/request.hpp"
#include "engine/effort.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "engine/state_space.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// What is to be found out, about what. All of it must outlive the inspections.
struct Brief {
  const World& world;
  const Request& request;
  Workers& workers;
  Until until = Until::exhausted;
  /// What reading the world has put in the report.
  Report opening = {};
  /// Where the moves of `request.after` began.
  State start_of_game = {};
  std::vector<Precedent> precedents = {};
  /// The world as written, if `world` is a slice of it.
  const World* unsliced = nullptr;
  bool by_envelope = false;  ///< For the symbolic engine.
};

using Solver = std::function<std::unique_ptr<StateSpace>(Effort&)>;

/// One engine's way from model to report. Each phase adds what it learns, so a limit loses nothing known.
class Inspection {
 public:
  /// `may_go_on` is as for Effort.
  Inspection(const Brief& brief, Limits limits, Solver solver,
             std::function<bool(const Effort&)> may_go_on = {});
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  ~Inspection() = default;

  /// Passes Outpaced on.
  void run();
  /// For an engine that has no StateSpace: `work` fills in the report by add_phase(), and the winning trace.
  void run_without_solver(const std::function<void(Trace& win)>& work);
  /// Runs and times more work, after run(). If that does not finish, the report says why.
  void add_phase(const char* name, const std::function<void()>& work);

  [[nodiscard]] Report& report() { return report_; }
  [[nodiscard]] Effort& effort() { return effort_; }
  /// Null if the engine gave none, or after release().
  [[nodiscard]] StateSpace* solution() { return solution_.get(); }
  [[nodiscard]] const Trace& win() const { return win_; }
  /// Keeps alive something that the solution refers to.
  void keep(std::shared_ptr<const void> part) { kept_ = std::move(part); }
  /// Frees the solution. If a profile is asked for, its census is taken first.
  void release();
  [[nodiscard]] const std::optional<Census>& census() const { return census_; }

 private:
  /// Returns whether `work` finished.
  bool phase(const char* name, const std::function<void()>& work);
  void examine();
  void find_win();
  bool explain_unwinnable();
  void blame_moves(Finding& root);
  bool find_softlocks(bool unwinnable);
  void survey();
  void confirm_traces();
  void distrust(const std::string& flaw);
  void note_stop();

  const Brief& brief_;
  const World& world_;
  Requirement requirement_;
  Budget budget_;
  Effort effort_;
  Solver solver_;
  std::shared_ptr<const void> kept_;
  std::unique_ptr<StateSpace> solution_;
  std::optional<Audit> audit_;
  std::optional<Census> census_;
  Trace win_;
  bool whole_ = true;
  bool is_distrusted_ = false;
  Report report_;
};

}  // namespace clew
