#pragma once

// What every format compiles to: a task for the engines, how to present it, and what must hold of it.

#include <any>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/invariant.hpp"
#include "worlds/model/task.hpp"
#include "worlds/own_check.hpp"

namespace clew {

/// Narration. Whether it has been told before is for a front end to remember: it is not state.
struct Prose {
  std::string first;
  std::optional<std::string> later;
};

struct RoomProse {
  std::string art;
  std::optional<ProseId> description;
  std::string region;  ///< A part of the world that a map may tint or set apart. Usually empty.
};

/// What a world says of itself.
struct About {
  std::string id;
  std::string title;
  std::string byline;
  std::string accent;
  std::string intro;
};

/// What is told at an ending.
struct Epilogue {
  std::string title;
  std::string text;
};

/// A format's own words for some general things.
struct Glossary {
  /// Of a state in which no action applies. Such states are counted only if there is a word for them.
  std::string_view at_rest;
  std::string_view subgoal = "subgoal";
  std::string_view achieved = "done";  ///< Of a subgoal. A goal names one as `done:ID`.
};

class FrontEnd;

struct Presentation {
  About about;
  IdVector<ProseId, Prose> prose;
  IdVector<EpilogueId, Epilogue> epilogues;
  std::vector<RoomProse> rooms;  ///< By value of the room variable.
  /// Counters whose last values tell how close a game was. The ids of their values are numbers.
  std::vector<VariableId> gauges;
  Glossary glossary;
  std::string format;  ///< Its name.
  std::vector<SourceFile> sources;
  /// Understands typed lines. Without one, a move is an action's label.
  std::shared_ptr<const FrontEnd> front_end;
  std::any native;  ///< Whatever else the hooks of its format need.

  [[nodiscard]] Epilogue epilogue_of(const Ending& ending) const {
    return ending.epilogue ? epilogues[*ending.epilogue] : Epilogue{};
  }
  [[nodiscard]] bool is_gauge(VariableId variable) const { return std::ranges::count(gauges, variable) > 0; }
  [[nodiscard]] Location locate(Span span) const {
    return span.file < sources.size() ? sources[span.file].locate(span) : Location{};
  }
};

/// A step that the author wrote, but that no action can ever run.
struct OrphanStep {
  Step step;
  FeatureId owner{};
};

struct Properties {
  Requirement requirement = Requirement::win;
  std::vector<std::string> assumptions;
  std::vector<OrphanStep> orphans;
  std::vector<OwnCheck> own_checks;
  std::vector<std::string>
      waived_checks;  ///< The names of those of clew's own that say nothing of this world.
  std::vector<Invariant> invariants;
  /// The format does not say which endings are wins. Until goals do, all are.
  bool endings_are_neutral = false;
};

struct World : Task, Presentation, Properties {
  /// This world, with a task that a transform has made of its own. Ids keep their meaning.
  [[nodiscard]] World with(Task task) const {
    const Presentation& presentation = *this;
    const Properties& properties = *this;
    return {std::move(task), presentation, properties};
  }
};

}  // namespace clew
