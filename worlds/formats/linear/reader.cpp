#include "worlds/formats/linear/reader.hpp"

#include "support/text.hpp"
#include "worlds/formats/linear/compile/compile.hpp"
#include "worlds/formats/linear/elaborate/elaboration.hpp"
#include "worlds/model/building.hpp"

namespace clew::linear {
namespace {

/// Gives `use(program, script, budget)`, unless the file has errors.
template <class Result, class Use>
Result with_program(Dialect dialect, const Reading& reading, const Use& use) {
  const ReadOptions& options = reading.options;
  const SourceFile& file = reading.log.file();
  Diagnostics of_options;
  Budget unlimited;
  Budget& budget = options.budget != nullptr ? *options.budget : unlimited;
  Result result;
  try {
    Program program = elaborate(dialect, {options.win, options.lose, std::is_same_v<Result, QueryAnswer>},
                                reading.log, of_options);
    if (!reading.log.failed() && of_options.empty())
      result = use(program, find_script(program, options.player_input, budget), budget);
  } catch (const Refusal& refusal) {
    const Location place = refusal.at.file == 0 ? file.locate(refusal.at) : Location{file.path()};
    of_options.push_back({Severity::error, refusal.code, refusal.message, place, refusal.hint});
  } catch (Growth& growth) {
    growth.location = file.locate(growth.source);
    reading.log.hand_over(reading.diagnostics);
    throw;
  }
  reading.log.hand_over(reading.diagnostics);
  extend(reading.diagnostics, of_options);
  return result;
}

/// By its look alone.
std::optional<Dialect> dialect_of(std::string_view text) {
  std::string code;
  for (const std::string& line : split(text, '\n')) code += ' ' + as_typed(line.substr(0, line.find('%')));
  const auto has = [&](std::string_view words) { return code.find(words) != std::string::npos; };
  if (!has(" -o ") && !has(" -o{")) return std::nullopt;
  if (has(": pred.") || (has(" stage ") && has("#trace _ "))) return Dialect::ceptre;
  return has("-o {") || has("-o{") ? std::optional(Dialect::celf) : std::nullopt;
}

World read(Dialect dialect, const Reading& reading) {
  auto world = with_program<World>(
      dialect, reading, [&](Program& program, std::optional<Script> script, Budget& budget) {
        if (reading.options.only_validates) return World();
        return compile(program, ground(program, reading.options.bound, budget), std::move(script), budget);
      });
  world.requirement = Requirement::win_or_loss;
  world.glossary.at_rest = "quiescent";
  world.waived_checks = {"reachable-map", "effects-total"};
  return world;
}

QueryAnswer answer(Dialect dialect, const Reading& reading) {
  return with_program<QueryAnswer>(
      dialect, reading, [&](Program& program, const std::optional<Script>& /*script*/, Budget& budget) {
        if (!program.query) throw Refusal{kOutsideTheFile, "no-query", "--query: this file has no '#query'"};
        return answer_of(program, reading.options.bound, budget);
      });
}

template <Dialect Which>
Format dialect_format(std::string_view name, std::string_view title, std::string_view help,
                      std::string_view extension, std::string_view starter) {
  constexpr bool kIsCelf = Which == Dialect::celf;
  return {.name = name,
          .title = title,
          .noun = "program",
          .help = help,
          .help_for_many = help,
          .extensions = {extension},
          .claims_text = [](std::string_view text) { return dialect_of(text) == Which; },
          .takes = {.goals = true, .bound = true, .player_input = true, .query = kIsCelf},
          .read = [](const Reading& reading) { return read(Which, reading); },
          .answer_query = [](const Reading& reading) { return answer(Which, reading); },
          .make_patcher = [](const World& world) { return make_patcher(Which, world); },
          .write_trace = kIsCelf ? as_celf_script : nullptr,
          .starter = starter,
          .codes = {{"outside-subset", "Outside what clew checks",
                     "The program uses a part of Celf or Ceptre that clew cannot turn into states.",
                     "Say the same with first-order forward rules."}}};
}

}  // namespace

Format celf_format() {
  return dialect_format<Dialect::celf>("celf", "Celf", "Celf (.clf)", ".clf",
                                       "worlds/formats/linear/starter/celf.clf");
}

Format ceptre_format() {
  return dialect_format<Dialect::ceptre>("ceptre", "Ceptre", "Ceptre (.cep)", ".cep",
                                         "worlds/formats/linear/starter/ceptre.cep");
}

}  // namespace clew::linear
