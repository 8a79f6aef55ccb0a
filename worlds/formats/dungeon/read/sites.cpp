// Rooms and boss phases, and the gates of vitality between them.

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loading.hpp"
#include "worlds/formats/dungeon/read/rules_text.hpp"

namespace clew::dungeon {
namespace {

constexpr std::size_t kMostSites = 100;

/// A number of the document. It has no value if it is absent or at fault.
struct Figure {
  const Node* node = nullptr;
  std::optional<int> value;

  [[nodiscard]] bool differs_from(std::optional<int> other) const { return value && other && value != other; }
};

class SiteLoader {
 public:
  explicit SiteLoader(Loading& loading) : loading_(loading), form_(loading.form) {}

  void load(const Node* rooms, const Node* boss, const Node* mode) {
    for (const Node* room : entries(rooms, "Room")) load_room(room);
    room_count_ = drafts_.size();
    order_rooms();
    IdIndex boss_id{"boss", "unknown-boss"};
    boss_id.add(form_.named(boss), 0);
    for (const Node* phase : entries(form_.need(boss, "phases"), "boss phase")) {
      form_.resolve(form_.need(phase, "boss"), boss_id);
      load_phase(phase);
    }
    check_gates(mode);
    open_chapters();

    std::vector<std::string> gates;
    for (Draft& draft : drafts_) {
      gates.push_back(fmt::format("{} to {}", draft.site.id, draft.site.floor));
      loading_.scenario.sites.push_back(std::move(draft.site));
    }
    if (gates.empty()) return;
    loading_.invariants.push_back(
        {"gates", fmt::format("vitality runs without a gap from {}: {}",
                              loading_.scenario.sites.front().ceiling, listed(gates))});
    loading_.invariants.push_back(
        {"setup", fmt::format("none of {} and {} damages the Party", counted(room_count_, "Room"),
                              counted(drafts_.size() - room_count_, "boss phase"))});
  }

 private:
  struct Draft {
    Site site;
    Figure sequence;
    Figure stage;
    Figure ceiling;
    Figure floor;
  };

  Figure figure(const Node* node, int least, int most, std::string_view code = "out-of-range") {
    return {node, form_.number(node, least, most, code)};
  }

  std::vector<const Node*> entries(const Node* list, std::string_view noun) {
    list = form_.list(list);
    if (list != nullptr && !list->children.empty() && list->children.size() <= kMostSites)
      return form_.objects(list);
    if (list != nullptr)
      form_.error(*list, "out-of-range",
                  fmt::format("a scenario has from 1 to {}", counted(kMostSites, noun)));
    is_whole_ = false;
    return {};
  }

  Draft& load_site(const Node* object) {
    Draft& draft = drafts_.emplace_back(Draft{.site = {form_.named(object)}});
    Site& site = draft.site;
    draft.stage = figure(form_.option(object, "stage"), 1, kChapters, "bad-stage");
    draft.ceiling = figure(form_.need(object, "vitality_ceiling"), 0, kLargest);
    draft.floor = figure(form_.need(object, "vitality_floor"), 0, kLargest);
    site.ceiling = draft.ceiling.value.value_or(0);
    site.floor = draft.floor.value.value_or(0);
    site.pressure =
        form_.number(form_.option(form_.object(form_.option(object, "simulation")), "pressure"), 0, kLargest)
            .value_or(0);
    form_.prose_or_blank(form_.need(object, "static_rules"));
    form_.prose_or_blank(form_.may(object, "automa_notes"));

    const Node* setup = form_.need(object, "setup");
    site.setup = load_passage(loading_, setup);
    if (setup != nullptr) refuse_setup_damage(*setup, site);
    const Node* completion = form_.need(object, "completion");
    site.completion = load_passage(loading_, completion);
    if (completion != nullptr && completion->kind == Node::Kind::object)
      site.gate = load_requisites(loading_, form_.option(completion, "requires"));
    return draft;
  }

  void load_room(const Node* object) {
    Draft& draft = load_site(object);
    draft.sequence = figure(form_.need(object, "sequence"), 1, kLargest, "room-order");
    draft.site.lair_roll = load_lair_roll(loading_, form_.need(object, "lair_roll"));
    draft.site.flavor = form_.prose_or_blank(form_.need(object, "flavor_text")).value_or("");
    refuse_characteristics(form_, object, "Room");
  }

  void load_phase(const Node* object) {
    Site& site = load_site(object).site;
    site.lair_roll = load_lair_roll(loading_, form_.option(object, "lair_roll"));
    site.flavor = form_.prose_or_blank(form_.may(object, "flavor_text")).value_or("");
    // Phases may be counted from 1, or on from the Rooms.
    const Figure sequence = figure(form_.may(object, "sequence"), 1, kLargest, "room-order");
    const auto position = static_cast<int>(drafts_.size() - room_count_);
    if (is_whole_ && sequence.differs_from(position) &&
        sequence.differs_from(static_cast<int>(drafts_.size()))) {
      form_.error(*sequence.node, "room-order",
                  fmt::format("{} is phase {} in the list, but its sequence is {}", in_quotes(site.id),
                              position, *sequence.value));
    }
  }

  void refuse_setup_damage(const Node& setup, const Site& site) {
    const std::string message =
        fmt::format("the setup of {} damages the Party, which no setup may do", in_quotes(site.id));
    const char* const hint = "move it to a lair roll or a static rule";
    bool is_refused = false;
    for (const Effect& effect : site.setup.effects) {
      if (effect.kind != Effect::Kind::party_damage) continue;
      form_.error({.span = effect.source}, "setup-damage", message, hint);
      is_refused = true;
    }
    const Harm harm = is_refused ? Harm::none : immediate_harm(site.setup.text);
    const Node* text = setup.kind == Node::Kind::object ? setup.find("text") : &setup;
    if (harm == Harm::damage) form_.error(*text, "setup-damage", message, hint);
    if (harm == Harm::life_loss) {
      form_.warn(*text, "setup-life-loss",
                 fmt::format("the setup of {} costs the Party life, which is damage in all but name",
                             in_quotes(site.id)),
                 hint);
    }
  }

  void order_rooms() {
    std::vector<int> sequences;
    for (const Draft& draft : drafts_) sequences.push_back(draft.sequence.value.value_or(0));
    std::ranges::sort(sequences);
    bool is_shuffle = true;
    for (std::size_t i = 0; i < sequences.size(); ++i)
      is_shuffle = is_shuffle && sequences[i] == static_cast<int>(i + 1);

    // One Room out of place, or left out, shifts those after it. Only the first is reported.
    int shift = 0;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const Figure& sequence = drafts_[i].sequence;
      const auto position = static_cast<int>(i + 1);
      if (!sequence.differs_from(position) || !sequence.differs_from(position + shift)) continue;
      form_.error(*sequence.node, "room-order",
                  fmt::format("{} is Room {} in the list, but its sequence is {}",
                              in_quotes(drafts_[i].site.id), position, *sequence.value),
                  "Rooms are listed in order, and counted from 1");
      shift = *sequence.value - position;
      if (is_shuffle) break;
    }
    // The gates are judged in the order that suits them, since either the list or the numbers may be the
    // mistake.
    if (is_shuffle && shift != 0)
      std::ranges::stable_sort(drafts_, std::greater{},
                               [](const Draft& draft) { return draft.site.ceiling; });
  }

  /// Reports `wrong`, and forgets it so that nothing else is measured against it.
  void blame(Figure& wrong, int right, std::string_view reason) {
    form_.error(
        *wrong.node, "vitality-gap",
        fmt::format("{} is {}, but must be {}, {}", in_quotes(wrong.node->key), *wrong.value, right, reason));
    wrong.value.reset();
  }

  void check_gates(const Node* mode) {
    Figure vitality = figure(form_.need(mode, "dungeon_vitality"), 1, kLargest);
    const Node* list = form_.list(form_.need(mode, "gate_floors"));
    std::vector<Figure> declared;
    for (std::size_t i = 0; list != nullptr && i < list->children.size(); ++i)
      declared.push_back(figure(&list->children[i], 0, kLargest));
    if (!is_whole_) return;
    if (list != nullptr && declared.size() != room_count_ && declared.size() != drafts_.size() &&
        declared.size() != drafts_.size() - 1) {
      form_.error(
          *list, "gate-floors",
          fmt::format("'gate_floors' has {}, for {} and {}", counted(declared.size(), "floor"),
                      counted(room_count_, "Room"), counted(drafts_.size() - room_count_, "boss phase")));
      declared.clear();
    }
    declared.resize(drafts_.size());

    if (drafts_.front().ceiling.differs_from(vitality.value))
      blame(drafts_.front().ceiling, *vitality.value, "the Dungeon's vitality");
    if (drafts_.back().floor.differs_from(0))
      blame(drafts_.back().floor, 0, "since the last phase ends the game");
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      Draft& draft = drafts_[i];
      if (i + 1 < drafts_.size()) join(draft, drafts_[i + 1], declared[i]);
      if (draft.ceiling.value && draft.floor.value && *draft.floor.value >= *draft.ceiling.value) {
        form_.error(*draft.floor.node, "vitality-range",
                    fmt::format("the floor of {}, {}, must be below its ceiling, {}",
                                in_quotes(draft.site.id), *draft.floor.value, *draft.ceiling.value));
      } else if (declared[i].differs_from(draft.floor.value)) {
        form_.error(*declared[i].node, "gate-floors",
                    fmt::format("this gate is at {}, but the floor of {} is {}", *declared[i].value,
                                in_quotes(draft.site.id), *draft.floor.value));
      }
    }
  }

  /// A gate is written up to three times, so the odd one out is the likely mistake.
  void join(Draft& above, Draft& below, const Figure& declared) {
    if (!above.floor.differs_from(below.ceiling.value)) return;
    if (declared.value == below.ceiling.value) {
      blame(above.floor, *below.ceiling.value, fmt::format("the ceiling of {}", in_quotes(below.site.id)));
    } else {
      blame(below.ceiling, *above.floor.value, fmt::format("the floor of {}", in_quotes(above.site.id)));
    }
  }

  void open_chapters() {
    int open = 1;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const Figure& stage = drafts_[i].stage;
      if (stage.value && *stage.value < open) {
        form_.error(*stage.node, "bad-stage",
                    fmt::format("'stage' is {}, but chapter {} is open by then, and never closes",
                                *stage.value, open));
      }
      open = std::max(open, stage.value.value_or(
                                i < room_count_ ? std::min(static_cast<int>(i + 1), kChapters) : kChapters));
      drafts_[i].site.chapter = open;
    }
  }

  Loading& loading_;
  Form& form_;
  std::vector<Draft> drafts_;
  std::size_t room_count_ = 0;
  bool is_whole_ = true;  ///< Both lists could be read.
};

}  // namespace

void load_sites(Loading& loading, const Node* rooms, const Node* boss, const Node* mode) {
  SiteLoader(loading).load(rooms, boss, mode);
}

}  // namespace clew::dungeon
