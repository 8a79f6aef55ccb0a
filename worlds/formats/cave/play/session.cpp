// Play by typed lines: the order of events in a turn, and the game's questions.

#include <cstdlib>
#include <functional>

#include "support/text.hpp"
#include "worlds/formats/cave/play/commands.hpp"
#include "worlds/formats/cave/play/narrator.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::cave {
namespace {

constexpr int kPointsForInstructions = 5;
/// A player is told of a shorter way to type something the tenth time that they take the long one.
constexpr int kUsesBeforeTip = 10;

class CaveSession final : public Session {
 public:
  CaveSession(const Game& game, const World& world) : play_(game, world) {}

  void foresee(const std::vector<std::string>& lines) override {
    offers_instructions_ = !lines.empty() && (lines.front() == "n" ? is_first_line_an_answer(lines)
                                                                   : is_plain_answer(lines.front()));
  }

  std::vector<std::string> opening() override {
    start();
    return std::exchange(play_.said, {});
  }

  Reply enter(std::string_view line) override {
    start();
    play_.said.clear();
    const std::string typed = as_typed(line);
    if (std::exchange(is_first_line_, false) && query_ && !is_plain_answer(typed)) settle(false);
    const bool is_answer = query_.has_value();
    is_puzzled_ = false;
    if (is_over_) {
      play_.say("The game is over.");
      is_puzzled_ = true;
    } else if (is_answer && (typed.starts_with('y') || typed.starts_with('n'))) {
      settle(typed.starts_with('y'));
    } else if (is_answer) {
      puzzle("PLEASE_ANSWER");
      if (query_) play_.say(query_->text);
    } else if (!typed.empty() || heeds_spaces()) {
      command(typed);
    }
    play_.reconcile_gems();
    return {std::exchange(play_.said, {}), is_puzzled_, is_answer};
  }

  /// The real game takes them for a motion that leads nowhere, which spends a turn and moves the dwarves.
  [[nodiscard]] bool heeds_spaces() const override { return play_.dice.has_value(); }
  [[nodiscard]] const State& state() const override { return play_.state; }
  [[nodiscard]] std::optional<int> score() const override { return narrator_.score(); }
  [[nodiscard]] std::optional<std::vector<std::string>> carried() const override {
    return remains_ ? remains_->carried : play_.carried();
  }
  [[nodiscard]] std::vector<std::string> doubts() const override {
    std::vector<std::string> doubts = clocks_.doubts();
    if (has_signed_off_)
      doubts.emplace_back("the player stops here; any verdict is for the game as it stood just before");
    return doubts;
  }

  [[nodiscard]] Datum snapshot() const override {
    const LocationId room = remains_ ? remains_->place : play_.location();
    const Ending* ending = ending_of(play_.world, play_.state);
    Datum::List not_home;
    for (const Subgoal& treasure : play_.world.subgoals) {
      if (!holds(treasure.when, play_.state)) not_home.push_back({treasure.id});
    }
    return {Datum::Object{{"room", {play_.database.sites[room].id}},
                          {"dark", {remains_ ? remains_->is_dark : play_.is_dark()}},
                          {"not_home", {std::move(not_home)}},
                          {"ending", ending != nullptr ? Datum{ending->id} : Datum{}}}};
  }

 private:
  using Kind = TypedWord::Kind;

  struct Query {
    std::string text;  ///< Said again until it is answered.
    std::function<void(bool is_yes)> then;
  };

  /// The dead player, as the game has them. The model has them where their things will fall.
  struct Remains {
    LocationId place;
    std::vector<std::string> carried;
    bool is_dark;
  };

  static bool is_plain_answer(std::string_view line) { return is_among(line, {"y", "yes", "n", "no"}); }

  /// "n" is "no" in a log for the real game, which has a seed, and wherever more goes wrong if it is "north".
  [[nodiscard]] bool is_first_line_an_answer(const std::vector<std::string>& lines) const {
    const auto stumbles_if = [&](bool is_answer) {
      CaveSession trial(play_.game, play_.world);
      trial.offers_instructions_ = is_answer;
      for (const std::string& line : lines) trial.enter(line);
      return trial.stumbles_;
    };
    return std::ranges::any_of(lines, [](const std::string& line) { return line.starts_with("seed "); }) ||
           stumbles_if(true) < stumbles_if(false);
  }

  void start() {
    if (std::exchange(has_started_, true)) return;
    if (!offers_instructions_) return redescribe();
    ask(play_.database.message("WELCOME_YOU"), [this](bool is_yes) {
      if (is_yes) {
        play_.tell("CAVE_NEARBY");
        clocks_.give_novice_lamp();
        play_.points_forfeited += kPointsForInstructions;
      }
      redescribe();
    });
  }

  void ask(std::string text, std::function<void(bool)> then) {
    play_.say(text);
    query_ = {std::move(text), std::move(then)};
  }

  void settle(bool is_yes) {
    if (const std::optional<Query> query = std::exchange(query_, std::nullopt)) query->then(is_yes);
  }

  void puzzle(std::string_view message, const std::vector<std::string>& fillers = {}) {
    is_puzzled_ = true;
    ++stumbles_;
    play_.tell(message, fillers);
  }

  void run(ActionId action) { play_.run(case_taken(play_.world.actions[action], play_.state)); }

  void command(const std::string& line) {
    const auto pirate = play_.game.hide_chest;
    if (pirate && line == as_typed(play_.world.actions[*pirate].label)) {
      // With dice he comes in his own time, as in the real game, which ignores the line.
      return play_.dice ? play_.tell("TWO_WORDS") : run(*pirate);
    }
    const std::optional<TwoWords> words = read_two_words(play_, vocabulary_, line);
    if (!words) return puzzle("TWO_WORDS");
    ++play_.turns;
    if (words->first.is(Kind::motion, "ENTER") &&
        (words->second.is(Kind::motion, "STREAM") || words->second.is(Kind::object, "WATER"))) {
      play_.tell(play_.liquid_here() == "WATER" ? "FEET_WET" : "WHERE_QUERY");
      return offer_hints(0);
    }
    clocks_.tick();
    obey(words->first, words->second);
  }

  void obey(const TypedWord& word, const TypedWord& next) {
    if (word.kind == Kind::unknown || word.kind == Kind::number) {
      puzzle("DONT_KNOW", {word.text});
      return go_on(FollowUp::prompt);
    }
    if (word.text == "west" && ++wests_ == kUsesBeforeTip) play_.tell("W_IS_WEST");
    const bool has_next = next.kind != Kind::none;
    if (word.text == "go" && has_next && next.kind != Kind::number && ++gos_ == kUsesBeforeTip)
      play_.tell("GO_UNNEEDED");
    if (word.kind == Kind::motion) return move(word.id);
    spoken_ = word.text;
    if (word.kind == Kind::object) return take_noun(word.id, next);
    verb_ = word.id;
    if (verb_meant().only_speaks) return go_on(FollowUp::refuse);
    if (verb_ == "SAY" && has_next) return say_aloud(next);
    if (next.kind == Kind::number) return go_on(apply_to_number(next.text));
    if (has_next) return obey(next, {});
    if (!object_.empty() && verb_ != "SAY") return go_on(apply_to(object_));
    apply_alone();
  }

  [[nodiscard]] const Verb& verb_meant() const { return play_.database.verbs.named(verb_); }

  void take_noun(std::string_view named, const TypedWord& next) {
    object_ = named;
    std::string_view meant = commands_.object_in_reach(named);
    const bool is_sought = verb_ == "FIND" || verb_ == "INVENTORY";
    if (meant.empty() && named == "KNIFE" && dwarves_.explain_knives()) {
      play_.tell("KNIVES_VANISH");
      return go_on(FollowUp::prompt);
    }
    if (meant.empty() && is_sought && next.id.empty()) meant = named;
    if (meant.empty()) {
      ++stumbles_;
      play_.tell("NO_SEE", {spoken_});
      return go_on(FollowUp::prompt);
    }
    if (verb_ == "SAY") return say_aloud(next);
    if (!verb_.empty()) return go_on(apply_to(meant));
    play_.tell("WHAT_DO", {spoken_});
    prompt();
  }

  void say_aloud(const TypedWord& word) {
    if (word.kind == Kind::motion && is_among(word.id, {"XYZZY", "PLUGH", "PLOVER"})) return move(word.id);
    if (word.kind == Kind::verb && is_among(word.id, {"FEE", "FIE", "FOE", "FOO", "FUM", "PART"}))
      return go_on(commands_.attempt_alone(word.id));
    play_.tell("OKEY_DOKEY", {word.text});
    go_on(FollowUp::prompt);
  }

  FollowUp apply_to(std::string_view object) {
    if (verb_ != "READ") return commands_.attempt(verb_, object);
    if (!play_.is_dark()) return narrator_.read(object) ? FollowUp::prompt : FollowUp::refuse;
    play_.tell("NO_SEE", {spoken_});
    return FollowUp::prompt;
  }

  FollowUp apply_to_number(const std::string& digits) {
    const Verb& verb = verb_meant();
    const long long number = std::strtoll(digits.c_str(), nullptr, 10);
    if (verb.id == "SEED") {
      play_.say(verb.message, {std::to_string(static_cast<std::int32_t>(number))});
      vocabulary_.draw_magic_word(play_.dice.emplace(static_cast<std::uint64_t>(number)));
      --play_.turns;
    } else if (verb.id == "WASTE" && play_.dice) {
      play_.say(verb.message, {std::to_string(clocks_.drain_lamp(static_cast<std::int32_t>(number)))});
    } else {
      puzzle("DONT_KNOW", {digits});
      return FollowUp::prompt;
    }
    return FollowUp::redescribe;
  }

  void apply_alone() {
    FollowUp follow_up = FollowUp::prompt;
    if (verb_ == "QUIT") return offer_to_stop("REALLY_QUIT");
    if (verb_ == "SAVE" || verb_ == "RESUME") {
      play_.tell(verb_ == "SAVE" ? "SUSPEND_WARNING" : "RESUME_ABANDON");
      return offer_to_stop("THIS_ACCEPTABLE");
    }
    if (verb_ == "INVENTORY") {
      narrator_.list_inventory();
    } else if (verb_ == "SCORE") {
      narrator_.tell_points("GARNERED_POINTS", narrator_.score());
    } else if (verb_ == "BRIEF") {
      narrator_.be_brief();
    } else if (verb_ == "LISTEN") {
      narrator_.listen(vocabulary_.magic_word());
      play_.run(play_.case_of(verb_, ""));
    } else if (verb_ == "READ") {
      if (!narrator_.read(commands_.object_implied(verb_))) follow_up = FollowUp::ask_what;
    } else if (verb_ == "SEED" || verb_ == "WASTE") {
      play_.tell("NUMERIC_REQUIRED");
      follow_up = FollowUp::redescribe;
    } else {
      follow_up = commands_.attempt_alone(verb_);
    }
    go_on(follow_up);
  }

  /// The model's state stays as it is, so that a log which signs off can still be asked about.
  void offer_to_stop(std::string_view question) {
    ask(play_.database.message(question), [this](bool is_yes) {
      play_.tell("OK_MAN");
      has_signed_off_ = is_yes;
      is_yes ? finish(true) : go_on(FollowUp::prompt);
    });
  }

  void finish(bool has_quit) {
    narrator_.tell_final_score(has_quit);
    is_over_ = true;
  }

  void go_on(FollowUp follow_up) {
    const Value asked = play_.state[play_.layout.asked];
    if (asked == kAnotherLife) return die(kLimbo, FollowUp::redescribe);
    if (asked == kBareHands) {
      return ask("", [this](bool is_yes) {
        run(is_yes ? play_.game.yes : play_.game.no);
        pass_time();
      });
    }
    if (follow_up == FollowUp::pass_time) return pass_time();
    if (follow_up == FollowUp::redescribe) return redescribe();
    if (follow_up == FollowUp::ask_what) {
      spoken_.replace(0, 1, in_capitals(spoken_.substr(0, 1)));
      play_.tell("DO_WHAT", {spoken_});
      object_ = {};
      return prompt();
    }
    if (follow_up == FollowUp::refuse) play_.say(verb_meant().message);
    forget_command();
    prompt();
  }

  void forget_command() {
    verb_ = {};
    last_object_ = std::exchange(object_, {});
  }

  void move(std::string_view motion) {
    const LocationId from = play_.location();
    const std::size_t bridge = play_.state_of("CHASM");
    if (motion == "LOOK") {
      narrator_.look_closer();
      was_dark_ = false;
    } else if (motion == "CAVE") {
      play_.tell(play_.site().is_outside() && !play_.is_in("LOC_GRATE") ? "FOLLOW_STREAM" : "NEED_DETAIL");
    } else if (motion != "NUL" && !commands_.walk(motion)) {
      ++stumbles_;
    }
    if (play_.state_of("CHASM") != bridge) return die(from, FollowUp::pass_time);
    go_on(FollowUp::pass_time);
  }

  void pass_time() {
    object_ = {};
    if (dwarves_.take_turn()) return die(play_.location(), FollowUp::redescribe);
    if (play_.dice && was_dark_ && play_.is_dark() && play_.dice->chance(kPercentFallingInDark)) {
      play_.tell("PIT_FALL");
      return die(play_.location(), FollowUp::pass_time);
    }
    redescribe();
  }

  void die(LocationId place, FollowUp once_reborn) {
    const std::vector<Obituary>& obituaries = play_.database.obituaries;
    const auto life = static_cast<std::size_t>(play_.deaths++);
    play_.state[play_.layout.asked] = kAnotherLife;
    play_.trail.before_last = play_.location();
    remains_ = {place, play_.carried(), place != kLimbo && play_.is_dark()};
    const bool is_last_life = life + 1 >= obituaries.size();
    ask(life < obituaries.size() ? obituaries[life].query : "",
        [this, is_last_life, once_reborn](bool is_yes) {
          run(is_yes ? play_.game.yes : play_.game.no);
          if (!is_yes || is_last_life) return finish(false);
          remains_.reset();
          object_ = {};
          play_.trail.last = play_.location();
          go_on(once_reborn);
        });
  }

  void redescribe() {
    narrator_.describe_room();
    forget_command();
    prompt();
  }

  void prompt() {
    was_dark_ = play_.is_dark();
    dwarves_.forget_distant_knives();
    offer_hints(0);
  }

  void offer_hints(std::size_t first) {
    const std::optional<std::size_t> due = clocks_.count_prompt(first, last_object_);
    if (!due || !play_.dice) return;
    ask(play_.database.hints[*due].question,
        [this, hint = *due](bool is_yes) { is_yes ? name_price_of(hint) : play_.tell("OK_MAN"); });
  }

  void name_price_of(std::size_t hint) {
    play_.tell("HINT_COST", {std::to_string(play_.database.hints[hint].penalty)});
    ask(play_.database.message("WANT_HINT"), [this, hint](bool is_yes) {
      is_yes ? clocks_.buy_hint(hint) : play_.tell("OK_MAN");
      offer_hints(hint + 1);
    });
  }

  Playthrough play_;
  Vocabulary vocabulary_{play_.database};
  Dwarves dwarves_{play_};
  Clocks clocks_{play_, dwarves_};
  Narrator narrator_{play_, dwarves_};
  Commands commands_{play_, dwarves_, clocks_};

  bool offers_instructions_ = true;
  bool has_started_ = false;
  bool is_first_line_ = true;
  bool is_over_ = false;
  bool has_signed_off_ = false;
  std::optional<Remains> remains_;
  std::optional<Query> query_;
  bool was_dark_ = false;  ///< At the last prompt.

  // Either half of a command may wait for the next line to bring the other.
  std::string_view verb_;
  std::string_view object_;
  std::string_view last_object_;
  std::string spoken_;  ///< The word that a reply quotes.
  bool is_puzzled_ = false;
  int stumbles_ = 0;  ///< Lines that named a word, way or thing that there is not.
  int wests_ = 0;
  int gos_ = 0;
};

class CaveFrontEnd final : public FrontEnd {
 public:
  explicit CaveFrontEnd(std::shared_ptr<const Game> game) : game_(std::move(game)) {}

  [[nodiscard]] std::unique_ptr<Session> begin(const World& world) const override {
    return std::make_unique<CaveSession>(*game_, world);
  }

 private:
  std::shared_ptr<const Game> game_;
};

}  // namespace

std::shared_ptr<const FrontEnd> make_front_end(std::shared_ptr<const Game> game) {
  return std::make_shared<CaveFrontEnd>(std::move(game));
}

}  // namespace clew::cave
