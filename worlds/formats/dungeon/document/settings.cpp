#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "support/text.hpp"
#include "worlds/formats/dungeon/document/document.hpp"
#include "worlds/source/words.hpp"

namespace clew::dungeon {
namespace {

/// A scalar that a file may leave out.
struct OptionalKey {
  std::string_view holder;  ///< The last two steps of an object's pointer, with * for a position in a list.
  std::string_view path;    ///< From that object.
  Node::Kind kind = Node::Kind::number;
};

constexpr std::array kOptionalKeys{
    OptionalKey{"/mode/loss", "round_limit"},
    OptionalKey{"/zones/library", "when_empty", Node::Kind::string},
    OptionalKey{"/zones/reserve", "capacity"},
    OptionalKey{"/zones/reserve", "starting_cards"},
    OptionalKey{"/zones/reserve", "cast_order", Node::Kind::string},
    OptionalKey{"/zones/reserve", "when_starved", Node::Kind::string},
    OptionalKey{"/round/*", "count"},
    OptionalKey{"/dungeon_turn/*", "count"},
    OptionalKey{"/dungeon_turn/*", "only_on", Node::Kind::string},
    OptionalKey{"/rooms/*", "stage"},
    OptionalKey{"/rooms/*", "simulation/pressure"},
    OptionalKey{"/phases/*", "stage"},
    OptionalKey{"/phases/*", "simulation/pressure"},
    OptionalKey{"/encounter_cards/*", "casting_window", Node::Kind::string},
    OptionalKey{"/encounter_cards/*", "simulation/pressure"},
    OptionalKey{"/tokens/*", "simulation/pressure"},
    OptionalKey{"/trackers/*", "at_limit", Node::Kind::string},
    OptionalKey{"/simulation", "pressure_cap"},
    OptionalKey{"/party_turn/*", "weight"},
};

/// A value that the document has or may have.
struct Parameter {
  std::size_t parent = 0;
  std::string key;  ///< Or its position in a list.
  std::string id;   ///< Of an object that declares one.
  Node::Kind kind = Node::Kind::null;
  Node* node = nullptr;
};

class Parameters {
 public:
  explicit Parameters(Node& document) : all_{{.kind = document.kind, .node = &document}} {
    add_children(0, "", "");
  }

  std::optional<BadSetting> apply(const Setting& setting) {
    const bool is_pointer = setting.name.starts_with('/');
    std::size_t at = 0;
    for (const std::string& part :
         split(is_pointer ? setting.name.substr(1) : setting.name, is_pointer ? '/' : '.')) {
      std::vector<std::size_t> found = below(at, true, part);
      if (found.empty() && !is_pointer) found = below(at, false, part);
      if (found.size() != 1) return found.empty() ? unknown(setting, at, part) : ambiguous(setting, found);
      at = found.front();
    }
    return assign(setting, at);
  }

 private:
  void add_children(std::size_t parent, const std::string& step_before, const std::string& step) {
    Node& node = *all_[parent].node;
    const bool is_list = node.kind == Node::Kind::array;
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      Node& child = node.children[i];
      // The id in a spawn is a reference.
      const Node* id = node.key == "effects" ? nullptr : child.find("id");
      all_.push_back({parent, is_list ? std::to_string(i) : pointer_token(child.key),
                      id != nullptr ? id->text : "", child.kind, &child});
      add_children(all_.size() - 1, step, is_list ? "/*" : fmt::format("/{}", child.key));
    }
    for (const OptionalKey& optional : kOptionalKeys) {
      if (node.kind == Node::Kind::object && step_before + step == optional.holder)
        add_optional(parent, optional);
    }
  }

  void add_optional(std::size_t at, const OptionalKey& optional) {
    const std::vector<std::string> keys = split(optional.path, '/');
    for (const std::string& key : keys) {
      const auto found = std::find_if(
          all_.begin() + static_cast<std::ptrdiff_t>(at), all_.end(),
          [&](const Parameter& parameter) { return parameter.parent == at && parameter.key == key; });
      const auto position = static_cast<std::size_t>(found - all_.begin());
      if (found == all_.end()) all_.push_back({.parent = at, .key = key});
      at = position;
      if (all_[at].kind == Node::Kind::null)
        all_[at].kind = &key == &keys.back() ? optional.kind : Node::Kind::object;
    }
  }

  [[nodiscard]] bool is_below(std::size_t parameter, std::size_t top) const {
    do {
      parameter = all_[parameter].parent;
    } while (parameter > top);
    return parameter == top;
  }

  [[nodiscard]] std::vector<std::size_t> below(std::size_t top, bool is_direct, std::string_view name) const {
    std::vector<std::size_t> found;
    for (std::size_t i = top + 1; i < all_.size() && !name.empty(); ++i) {
      const bool is_named = all_[i].key == name || all_[i].id == name;
      if (is_named && (is_direct ? all_[i].parent == top : is_below(i, top))) found.push_back(i);
    }
    return found;
  }

  /// The shortest name that starts from an id or from the top.
  [[nodiscard]] std::string name_of(std::size_t at) const {
    const Parameter& parameter = all_[at];
    if (parameter.parent == 0) return parameter.key;
    return parameter.id.empty() ? fmt::format("{}.{}", name_of(parameter.parent), parameter.key)
                                : parameter.id;
  }

  [[nodiscard]] BadSetting unknown(const Setting& setting, std::size_t top, std::string_view part) const {
    std::vector<std::string_view> names;
    for (std::size_t i = top + 1; i < all_.size(); ++i) {
      if (is_below(i, top)) names.insert(names.end(), {all_[i].key, all_[i].id});
    }
    const std::string guess = did_you_mean(part, names);
    return {"the scenario has no parameter " + in_quotes(setting.name),
            guess.empty() || contains(names, part)
                ? "name a key such as party_life, a path such as CARD.simulation.pressure, or a JSON pointer"
                : guess};
  }

  [[nodiscard]] BadSetting ambiguous(const Setting& setting, const std::vector<std::size_t>& found) const {
    std::vector<std::string> names;
    for (const std::size_t at : found) names.push_back(name_of(at));
    return {fmt::format("{} could mean {} places in the scenario", in_quotes(setting.name), found.size()),
            "name one of " + some_of(std::move(names), 4)};
  }

  Node& made(std::size_t at) {
    const Parameter& parameter = all_[at];
    if (parameter.node != nullptr) return *parameter.node;
    Node& holder = made(parameter.parent);
    holder.kind = Node::Kind::object;
    // In front, so that the members stay in the order of their places.
    return *holder.children.insert(holder.children.begin(),
                                   {.span = holder.span, .key = parameter.key, .key_span = holder.span});
  }

  std::optional<BadSetting> assign(const Setting& setting, std::size_t at) {
    const Node::Kind kind = all_[at].kind;
    const std::string& value = setting.value;
    const auto needs = [&](std::string_view wanted) {
      return BadSetting{
          fmt::format("{} takes {}, not {}", in_quotes(setting.name), wanted, in_quotes(value))};
    };
    double number = 0;
    const auto parsed = std::from_chars(value.data(), value.data() + value.size(), number);
    const bool is_number =
        parsed.ec == std::errc{} && parsed.ptr == value.data() + value.size() && std::isfinite(number);
    if (kind == Node::Kind::number && !is_number) return needs("a number");
    if (kind == Node::Kind::boolean && value != "true" && value != "false") return needs("true or false");
    if (kind == Node::Kind::object || kind == Node::Kind::array || kind == Node::Kind::null) {
      return BadSetting{
          fmt::format("{} is {}, not a single value", in_quotes(setting.name), kind_name({.kind = kind})),
          "only a number, a string, true or false can be set"};
    }
    Node& node = made(at);
    node.kind = kind;
    node.text = value;
    node.truth = value == "true";
    return std::nullopt;
  }

  std::vector<Parameter> all_;  ///< Each comes after its parent. The first is the document.
};

}  // namespace

std::optional<BadSetting> apply_setting(const Setting& setting, Node& document) {
  return Parameters(document).apply(setting);
}

}  // namespace clew::dungeon
