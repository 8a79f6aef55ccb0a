#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/linear/elaborate/elaboration.hpp"

namespace clew::linear {

StagedRun staged_run(const std::vector<Statement>& statements, DiagnosticLog& log) {
  StagedRun run;
  std::vector<std::string> in_order;
  std::map<std::string, const Statement*> forgotten_by;
  const Statement* skipped = nullptr;
  for (const Statement& one : statements) {
    if (one.kind == Statement::Kind::stage && run.stages.insert(one.head.name).second)
      in_order.push_back(one.head.name);
    if (one.kind != Statement::Kind::directive) continue;
    // Ceptre rebuilds its list of stages here, and loses those that came after this one.
    if (one.head.name == "#interactive" && one.body.size() == 1 && run.stages.contains(one.body[0].name)) {
      for (; in_order.back() != one.body[0].name; in_order.pop_back()) {
        run.stages.erase(in_order.back());
        forgotten_by[in_order.back()] = &one;
      }
    }
    if (!one.starts_run() || one.body.size() != 3) continue;
    if (run.stages.contains(one.body[1].name)) {
      run.trace = &one;
      break;
    }
    if (skipped == nullptr) skipped = &one;
  }
  const auto advice = [&](const std::string& stage) {
    const auto cause = forgotten_by.find(stage);
    if (cause == forgotten_by.end()) return std::string("Ceptre runs only what stands above its '#trace'");
    return fmt::format(
        "Ceptre loses it at '#interactive {0}' on line {1}; move that line to just after the stage '{0}'",
        cause->second->body[0].name, log.file().line_of(cause->second->head.span));
  };
  if (run.trace == nullptr && skipped != nullptr) {
    const std::string& stage = skipped->body[1].name;
    log.give_up(skipped->body[1].span, "undeclared",
                fmt::format("there is no stage {} here", in_quotes(stage)), advice(stage));
  }
  for (const Statement& one : statements) {
    if (run.trace == nullptr || one.kind != Statement::Kind::stage || run.stages.contains(one.head.name))
      continue;
    log.heed_limits();
    log.warn(
        one.head.span, "dead-rule",
        fmt::format("the stage {} never runs, and a game that enters it stops", in_quotes(one.head.name)),
        advice(one.head.name));
  }
  return run;
}

}  // namespace clew::linear
