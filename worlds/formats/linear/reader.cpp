#include "worlds/formats/linear/reader.hpp"

#include "support/text.hpp"
#include "worlds/formats/linear/compile/compile.hpp"
#include "worlds/formats/linear/elaborate/elaboration.hpp"
#include "worlds/formats/linear/ground/query.hpp"
#include "worlds/formats/linear/ground/scripts.hpp"

namespace clew::linear {
namespace {

/// Calls `use(program, script, budget)` unless the file has errors. Returns whether all went well.
template <class Use>
bool with_program(Dialect dialect, const SourceFile& file, const ReadOptions& options, bool is_query,
                  Diagnostics& diagnostics, const Use& use) {
  Complaints complaints(file, options.budget);
  Diagnostics of_options;
  Budget unlimited;
  Budget& budget = options.budget != nullptr ? *options.budget : unlimited;
  try {
    Program program = elaborate(dialect, {options.win, options.lose, is_query}, complaints, of_options);
    if (!complaints.failed() && of_options.empty())
      use(program, find_script(program, options.player_input, budget), budget);
  } catch (const Complaints::GaveUp&) {
    of_options.clear();
  } catch (const Refusal& refusal) {
    of_options.push_back(file_error(file.path(), refusal.code, refusal.message));
    of_options.back().hint = refusal.hint;
    if (refusal.at.file == 0) of_options.back().location = file.locate(refusal.at);
  } catch (Growth& growth) {
    growth.location = file.locate(growth.source);
    complaints.hand_over(diagnostics);
    throw;
  }
  complaints.hand_over(diagnostics);
  diagnostics.insert(diagnostics.end(), of_options.begin(), of_options.end());
  return !complaints.failed() && of_options.empty();
}

}  // namespace

std::optional<Dialect> dialect_of(std::string_view text) {
  std::string code;
  for (const std::string& line : split(text, '\n')) code += ' ' + as_typed(line.substr(0, line.find('%')));
  const auto has = [&](std::string_view words) { return code.find(words) != std::string::npos; };
  if (!has(" -o ") && !has(" -o{")) return std::nullopt;
  if (has(": pred.") || (has(" stage ") && has("#trace _ "))) return Dialect::ceptre;
  return has("-o {") || has("-o{") ? std::optional(Dialect::celf) : std::nullopt;
}

std::optional<World> read(Dialect dialect, SourceFile file, const ReadOptions& options,
                          Diagnostics& diagnostics) {
  World world;
  const auto use = [&](Program& program, std::optional<Script> script, Budget& budget) {
    if (!options.only_validates) world = compile(program, ground(program, options.bound, budget), budget);
    world.script = std::move(script);
  };
  if (!with_program(dialect, file, options, false, diagnostics, use)) return std::nullopt;
  world.requirement = Requirement::win_or_loss;
  world.has_goals_applied = world.has_quiescence = true;
  world.sources.push_back(std::move(file));
  return world;
}

std::optional<QueryAnswer> answer_query(Dialect dialect, const SourceFile& file, const ReadOptions& options,
                                        Diagnostics& diagnostics) {
  QueryAnswer answer;
  const auto use = [&](Program& program, const std::optional<Script>& /*script*/, Budget& budget) {
    if (!program.query) throw Refusal{{.file = UINT32_MAX}, "no-query", "--query: this file has no '#query'"};
    answer = answer_of(program, options.bound, budget);
  };
  return with_program(dialect, file, options, true, diagnostics, use) ? std::optional(std::move(answer))
                                                                      : std::nullopt;
}

}  // namespace clew::linear
