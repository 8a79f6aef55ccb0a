// The one guard that a vault can write is a lock on an exit: one item, or one flag.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/game.hpp"
#include "worlds/formats/halfstreet/read/loader.hpp"

namespace clew::halfstreet {
namespace {

class LockPatcher final : public Patcher {
 public:
  explicit LockPatcher(const World& world)
      : world_(world), vault_(static_cast<const Game&>(*world.front_end).vault), flags_(lock_flags(vault_)) {}

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    if (tests.size() != 1 || tests[0].negated) return std::nullopt;
    const Variable& key = world_.variables[tests[0].variable];
    const Value opening = key.is_thing() ? carried_value(world_, tests[0].variable) : 1;
    const bool can_lock = key.is_thing() || (key.role == Role::flag && flags_.contains(key.id));
    // Between quotes, such an id would need an escape, or be taken for a link.
    if (!can_lock || tests[0].values != std::vector{opening} ||
        key.id.find_first_of("\"\\]|`") != std::string::npos || printable(key.id) != key.id)
      return std::nullopt;
    const Span at = world_.actions[action].source;
    for (const Room& room : vault_.rooms) {
      for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
        const std::optional<Exit>& exit = room.exits.at(direction);
        if (exit && !exit->lock && exit->key && exit->to.at.file == at.file &&
            exit->to.at.offset == at.offset)
          return lock(*exit->key, "NSEWUD"[direction], key);
      }
    }
    return std::nullopt;
  }

 private:
  /// Whether the value of a field on line `number` may go on below it.
  static bool goes_on(const SourceFile& file, std::uint32_t number, std::size_t indent) {
    while (++number <= file.line_count()) {
      const std::string_view line = file.text(file.line(number));
      if (!trimmed(line).empty())
        return line.find_first_not_of(' ') > indent || trimmed(line).starts_with('#');
    }
    return false;
  }

  [[nodiscard]] std::optional<Patch> lock(Span field, char direction, const Variable& key) const {
    const SourceFile& file = world_.sources[field.file];
    const std::uint32_t number = file.line_of(field);
    const Span line = file.line(number);
    const std::string_view indent = file.text(line).substr(0, field.offset - line.offset);
    if (indent.find_first_not_of(' ') != std::string_view::npos) return std::nullopt;
    const std::string requires_line =
        fmt::format(fmt::runtime(key.is_thing() ? "exit{}Requires: \"[[{}]]\"" : "exit{}Requires: \"{}\""),
                    direction, key.id);
    const std::string text_line =
        fmt::format("exit{}LockedText: You are not ready to go that way.", direction);
    const std::uint32_t end = line.offset + line.length;
    const char* const newline = file.text().substr(end).starts_with("\r\n") ? "\r\n" : "\n";
    const std::string lines = fmt::format("{0}{1}{2}{0}{3}", indent, requires_line, newline, text_line);
    const bool is_above = goes_on(file, number, indent.size());
    return Patch{
        fmt::format("add the lines `{}` and `{}` {} `exit{}`{}, line {} of {}", requires_line, text_line,
                    is_above ? "above" : "below", direction, indent.empty() ? "" : " and indented like it",
                    number, file.path()),
        {{{is_above ? line.offset : end, 0, field.file}, is_above ? lines + newline : newline + lines}}};
  }

  const World& world_;
  const Vault& vault_;
  std::set<std::string> flags_;
};

}  // namespace

std::unique_ptr<Patcher> make_patcher(const World& world) { return std::make_unique<LockPatcher>(world); }

}  // namespace clew::halfstreet
