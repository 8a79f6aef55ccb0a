// Rooms and boss phases, and the gates of vitality between them.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/model/building.hpp"

namespace clew::dungeon {
namespace {

constexpr std::size_t kMostSites = 100;

/// A number of the document. It has no value if it is absent or at fault.
struct Figure {
  Field node;
  std::optional<int> value;

  [[nodiscard]] bool differs_from(std::optional<int> other) const { return value && other && value != other; }
};

class SiteLoader {
 public:
  explicit SiteLoader(Loader& loader) : loader_(loader) {}

  void load(Field rooms, Field boss, Field mode) {
    for (const Field room : entries(rooms, "Room")) load_room(room);
    room_count_ = drafts_.size();
    order_rooms();
    IdIndex boss_id{{}, "boss", "unknown-boss"};
    boss_id.declare(boss.named(), 0);
    for (const Field phase : entries(boss.need("phases"), "boss phase")) {
      phase.need("boss").resolve(boss_id);
      load_phase(phase);
    }
    check_gates(mode);
    open_chapters();

    std::vector<std::string> gates;
    for (Draft& draft : drafts_) {
      gates.push_back(fmt::format("{} to {}", draft.site.id, draft.site.floor));
      loader_.scenario.sites.push_back(std::move(draft.site));
    }
    if (gates.empty()) return;
    loader_.invariants.push_back(
        {"gates", fmt::format("vitality runs without a gap from {}: {}",
                              loader_.scenario.sites.front().ceiling, listed(gates))});
    loader_.invariants.push_back(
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

  static Figure figure(Field node, int least, int most = kLargest, std::string_view code = "out-of-range") {
    return {node, node.number(least, most, code)};
  }

  std::vector<Field> entries(Field list, std::string_view noun) {
    list = list.list();
    if (list && !list->children.empty() && list->children.size() <= kMostSites) return list.objects();
    if (list) list.error("out-of-range", "a scenario has from 1 to " + counted(kMostSites, noun));
    is_whole_ = false;
    return {};
  }

  Draft& load_site(Field object) {
    Draft& draft = drafts_.emplace_back(Draft{.site = {object.named()}});
    Site& site = draft.site;
    draft.stage = figure(object.option("stage"), 1, kChapters, "bad-stage");
    draft.ceiling = figure(object.need("vitality_ceiling"), 0);
    draft.floor = figure(object.need("vitality_floor"), 0);
    site.ceiling = draft.ceiling.value.value_or(0);
    site.floor = draft.floor.value.value_or(0);
    site.pressure = object.option("simulation").object().option("pressure").number(0).value_or(0);
    object.need("static_rules").prose_or_blank();
    object.may("automa_notes").prose_or_blank();

    const Field setup = object.need("setup");
    site.setup = loader_.passage(setup);
    refuse_setup_damage(setup, site);
    const Field completion = object.need("completion");
    site.completion = loader_.passage(completion);
    if (completion.is(Node::Kind::object)) site.gate = loader_.requisites(completion.option("requires"));
    return draft;
  }

  void load_room(Field object) {
    Draft& draft = load_site(object);
    draft.sequence = figure(object.need("sequence"), 1, kLargest, "room-order");
    draft.site.lair_roll = loader_.lair_roll(object.need("lair_roll"));
    draft.site.flavor = object.need("flavor_text").prose_or_blank();
    refuse_characteristics(object, "Room");
  }

  void load_phase(Field object) {
    Site& site = load_site(object).site;
    site.lair_roll = loader_.lair_roll(object.option("lair_roll"));
    site.flavor = object.may("flavor_text").prose_or_blank();
    // Phases may be counted from 1, or on from the Rooms.
    const Figure sequence = figure(object.may("sequence"), 1, kLargest, "room-order");
    const auto position = static_cast<int>(drafts_.size() - room_count_);
    if (is_whole_ && sequence.differs_from(position) &&
        sequence.differs_from(static_cast<int>(drafts_.size()))) {
      sequence.node.error("room-order", fmt::format("{} is phase {} in the list, but its sequence is {}",
                                                    in_quotes(site.id), position, *sequence.value));
    }
  }

  static void refuse_setup_damage(Field setup, const Site& site) {
    const std::string message =
        fmt::format("the setup of {} damages the Party, which no setup may do", in_quotes(site.id));
    const char* const hint = "move it to a lair roll or a static rule";
    for (const Effect& effect : site.setup.effects) {
      if (effect.kind == Effect::Kind::party_damage)
        setup.log().error(effect.source, "setup-damage", message, hint);
    }
    if (contains(site.setup.effects, Effect::Kind::party_damage, &Effect::kind)) return;
    const Harm harm = immediate_harm(site.setup.text);
    const Field text = setup.is(Node::Kind::object) ? setup.may("text") : setup;
    if (harm == Harm::damage) text.error("setup-damage", message, hint);
    if (harm == Harm::life_loss) {
      text.warn("setup-life-loss",
                fmt::format("the setup of {} costs the Party life, which is damage in all but name",
                            in_quotes(site.id)),
                hint);
    }
  }

  void order_rooms() {
    std::vector<Value> sequences;
    for (const Draft& draft : drafts_)
      sequences.push_back(static_cast<Value>(draft.sequence.value.value_or(0)));
    std::ranges::sort(sequences);
    const bool is_shuffle = sequences == values_between(1, static_cast<Value>(drafts_.size()) + 1);

    // One Room out of place, or left out, shifts those after it. Only the first is reported.
    int shift = 0;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const Figure& sequence = drafts_[i].sequence;
      const auto position = static_cast<int>(i + 1);
      if (!sequence.differs_from(position) || !sequence.differs_from(position + shift)) continue;
      sequence.node.error("room-order",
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
  static void blame(Figure& wrong, int right, std::string_view reason) {
    wrong.node.error("vitality-gap", fmt::format("{} is {}, but must be {}, {}", in_quotes(wrong.node->key),
                                                 *wrong.value, right, reason));
    wrong.value.reset();
  }

  void check_gates(Field mode) {
    Figure vitality = figure(mode.need("dungeon_vitality"), 1);
    const Field list = mode.need("gate_floors").list();
    std::vector<Figure> declared;
    for (const Field floor : list.children()) declared.push_back(figure(floor, 0));
    if (!is_whole_) return;
    if (list && declared.size() != room_count_ && declared.size() != drafts_.size() &&
        declared.size() != drafts_.size() - 1) {
      list.error("gate-floors", fmt::format("'gate_floors' has {}, for {} and {}",
                                            counted(declared.size(), "floor"), counted(room_count_, "Room"),
                                            counted(drafts_.size() - room_count_, "boss phase")));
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
        draft.floor.node.error(
            "vitality-range",
            fmt::format("the floor of {}, {}, must be below its ceiling, {}", in_quotes(draft.site.id),
                        *draft.floor.value, *draft.ceiling.value));
      } else if (declared[i].differs_from(draft.floor.value)) {
        declared[i].node.error(
            "gate-floors", fmt::format("this gate is at {}, but the floor of {} is {}", *declared[i].value,
                                       in_quotes(draft.site.id), *draft.floor.value));
      }
    }
  }

  /// A gate is written up to three times, so the odd one out is the likely mistake.
  static void join(Draft& above, Draft& below, const Figure& declared) {
    if (!above.floor.differs_from(below.ceiling.value)) return;
    if (declared.value == below.ceiling.value) {
      blame(above.floor, *below.ceiling.value, "the ceiling of " + in_quotes(below.site.id));
    } else {
      blame(below.ceiling, *above.floor.value, "the floor of " + in_quotes(above.site.id));
    }
  }

  void open_chapters() {
    int open = 1;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const Figure& stage = drafts_[i].stage;
      if (stage.value && *stage.value < open) {
        stage.node.error("bad-stage",
                         fmt::format("'stage' is {}, but chapter {} is open by then, and never closes",
                                     *stage.value, open));
      }
      open = std::max(open, stage.value.value_or(
                                i < room_count_ ? std::min(static_cast<int>(i + 1), kChapters) : kChapters));
      drafts_[i].site.chapter = open;
    }
  }

  Loader& loader_;
  std::vector<Draft> drafts_;
  std::size_t room_count_ = 0;
  bool is_whole_ = true;  ///< Both lists could be read.
};

}  // namespace

void Loader::load_sites(Field rooms, Field boss, Field mode) { SiteLoader(*this).load(rooms, boss, mode); }

}  // namespace clew::dungeon
