// The one guard that a vault can write is a lock on an exit: one item, or one flag.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/halfstreet/game.hpp"
#include "worlds/halfstreet/reader.hpp"

namespace clew::halfstreet {
namespace {

class LockPatcher final : public Patcher {
 public:
  explicit LockPatcher(const Model& model)
      : model_(model), vault_(static_cast<const Game&>(*model.front_end).vault) {}

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    if (tests.size() != 1 || tests[0].negated) return std::nullopt;
    const Variable& key = model_.variables[tests[0].variable];
    const Value opening = key.is_thing() ? carried_value(model_, tests[0].variable) : 1;
    // The game's loader knows no '<id>.resolved' flag.
    const bool can_lock = key.is_thing() || (key.role == Role::flag && !key.id.ends_with(".resolved"));
    if (!can_lock || tests[0].values != std::vector{opening} ||
        key.id.find_first_of("\"\\]|\n") != std::string::npos)
      return std::nullopt;
    const Span at = model_.actions[action].source;
    for (const Room& room : vault_.rooms) {
      for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
        const std::optional<Exit>& exit = room.exits.at(direction);
        if (exit && !exit->lock && exit->to.at.file == at.file && exit->to.at.offset == at.offset)
          return lock(at, "NSEWUD"[direction], key);
      }
    }
    return std::nullopt;
  }

  std::optional<Patch> disarm(ActionId /*action*/) override { return std::nullopt; }

 private:
  [[nodiscard]] Patch lock(Span exit, char direction, const Variable& key) const {
    const SourceFile& file = model_.sources[exit.file];
    const Span line = file.line(file.line_of(exit));
    const std::uint32_t end = line.offset + line.length;
    const std::string requires_line =
        fmt::format(fmt::runtime(key.is_thing() ? "exit{}Requires: \"[[{}]]\"" : "exit{}Requires: \"{}\""),
                    direction, key.id);
    const char* const newline = file.text().substr(end).starts_with("\r\n") ? "\r\n" : "\n";
    return {fmt::format("add `{}` and an `exit{}LockedText` after line {} of {}", requires_line, direction,
                        file.line_of(exit), file.path()),
            {{{end, 0, exit.file},
              fmt::format("{0}{1}{0}exit{2}LockedText: You are not ready to go that way.", newline,
                          requires_line, direction)}}};
  }

  const Model& model_;
  const Vault& vault_;
};

}  // namespace

std::unique_ptr<Patcher> make_patcher(const Model& model) { return std::make_unique<LockPatcher>(model); }

}  // namespace clew::halfstreet
