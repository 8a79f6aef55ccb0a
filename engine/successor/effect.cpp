#include "engine/successor/effect.hpp"

#include <map>
#include <utility>

#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostEntries = std::size_t{1} << 13;
constexpr std::size_t kMostLookupBytes = std::size_t{32} << 20;

bool guard_allows(const PackedCondition& guard, const Field& field, Code code) {
  return std::ranges::all_of(
      guard.tests, [&](const PackedTest& test) { return test.field != &field || test.allows(code); });
}

}  // namespace

/// Follows the steps of one outcome, knowing some of the values.
class EffectMaker::Draft {
 public:
  Draft(EffectMaker& maker, std::optional<Code> code, const PackedCondition& guard)
      : maker_(maker), values_(maker.values_), code_(code), guard_(guard) {}

  /// Returns false if the steps are left to the interpreter.
  bool follow(const std::vector<Step>& steps) {
    return std::ranges::all_of(
        steps, [&](const Step& step) { return step.kind == Step::Kind::say || follow(step); });
  }

  [[nodiscard]] std::optional<Effect> finish() {
    Effect effect;
    // By whether it must wait for the lookups, and by word.
    std::map<std::pair<bool, std::uint32_t>, Effect::Patch> patches;
    const auto patch_of = [&](VariableId variable, const Table* own) -> Effect::Patch& {
      const bool must_wait = std::ranges::any_of(tables_, [&](const Table& table) {
        return &table != own &&
               (table.target == variable || table.column == variable || table.row == variable);
      });
      const Field& field = field_of(variable);
      Effect::Patch& patch = patches[{must_wait, field.word}];
      patch.word = field.word;
      patch.reach = std::max(patch.reach, static_cast<std::uint8_t>(field.shift + field.bits));
      return patch;
    };
    for (const auto& [variable, code] : settled_) {
      const Field& field = field_of(variable);
      Effect::Patch& patch = patch_of(variable, nullptr);
      patch.keep &= ~(field.mask() << field.shift);
      patch.set += Word{code} << field.shift;
    }
    for (const Table& table : tables_) {
      if (const auto stride = stride_of(table)) {
        patch_of(*table.target, &table).set += *stride << field_of(*table.target).shift;
      } else if (table.entries.size() > most_entries_) {
        return std::nullopt;
      } else {
        effect.lookups.push_back(lookup_of(table));
      }
    }
    static constexpr Effect::Entry kNothing = 0;
    for (const auto& [place, patch] : patches) {
      if (place == patches.begin()->first && !place.first) {
        effect.first = patch;
      } else {
        effect.lookups.push_back({.table = &kNothing, .patch = patch});
      }
    }
    return effect;
  }

  void narrow(Idling& idling) const {
    const auto add_unchanged = [&](VariableId variable, const auto& keeps) {
      if (idling.when.emplace_back(codes_where(variable, keeps)).codes.empty()) idling.is_possible = false;
    };
    for (const auto& settled : settled_)
      add_unchanged(settled.first, [&](Code code) { return code == settled.second; });
    PackedCondition checks;
    for (const Table& table : tables_) {
      if (!table.target && table.row) {
        checks.exact = false;
      } else if (!table.target) {
        checks.tests.push_back(
            codes_where(*table.column, [&](Code code) { return table.entries[code] != 0; }));
      } else if (is_self_contained(table)) {
        add_unchanged(*table.target, [&](Code code) { return table.entries[code] == code; });
      } else {
        add_changes(table, std::exchange(checks, {}), idling.unless);
      }
    }
  }

 private:
  using Input = std::optional<VariableId>;

  /// The new code of `target` or, without one, whether a test holds.
  struct Table {
    Input target;
    Input column;
    Input row;
    std::vector<Code> entries;
    std::uint32_t skip = 0;
    bool is_checked = false;
  };

  [[nodiscard]] const Field& field_of(VariableId variable) const { return maker_.layout_.field(variable); }
  [[nodiscard]] std::size_t size_of(Input input) const { return input ? field_of(*input).values.size() : 1; }

  /// What the variable was before the move, if that is known.
  [[nodiscard]] std::optional<Value> given(VariableId variable) const {
    if (const auto value = maker_.pivot_.known(variable, code_)) return value;
    const Field& field = field_of(variable);
    for (const PackedTest& test : guard_.tests) {
      if (test.field != &field) continue;
      if (!test.negated && test.codes.size() == 1) return field.values[test.codes.front()];
      if (test.negated && field.values.size() == 2) return field.values[1 - test.codes.front()];
    }
    return std::nullopt;
  }

  /// Puts the variable's value in values_ if it is known by now, and adds it to `unknown` if not.
  void read(VariableId variable, std::set<VariableId>& unknown) {
    if (const auto settled = settled_.find(variable); settled != settled_.end()) {
      values_[variable] = field_of(variable).values[settled->second];
    } else if (const auto value = looked_up_.contains(variable) ? std::nullopt : given(variable)) {
      values_[variable] = *value;
    } else {
      unknown.insert(variable);
    }
  }

  [[nodiscard]] std::optional<Code> code_after(const Step& step) const {
    Value value = step.kind == Step::Kind::copy ? values_[step.from] : step.value;
    if (step.kind == Step::Kind::add) value = value_after_add(maker_.task_, step, values_[step.variable]);
    return field_of(step.variable).code_of(value);
  }

  /// Calls `entry()` with each pair of the inputs' values in values_. Fails if that does.
  template <class Entry>
  bool fill(Table& table, const Entry& entry) {
    const std::size_t columns = size_of(table.column);
    const std::size_t rows = size_of(table.row);
    // A long counter's table may come down to a stride, but only if the guard keeps it from its ends.
    const bool may_stride =
        table.column && table.column == table.target && !table.row && !table.is_checked &&
        std::ranges::count(guard_.tests, &field_of(*table.column), &PackedTest::field) > 0;
    if (!may_stride && std::max(columns * rows, size_of(table.target)) > most_entries_) return false;
    for (std::size_t row = 0; row < rows; ++row) {
      if (table.row) values_[*table.row] = field_of(*table.row).values[row];
      for (std::size_t column = 0; column < columns; ++column) {
        if (table.column) values_[*table.column] = field_of(*table.column).values[column];
        const std::optional<Code> code = entry();
        if (!code) return false;
        table.entries.push_back(*code);
      }
    }
    return true;
  }

  bool follow(const Step& step) {
    const VariableId target = step.variable;
    std::vector<Table> checks;
    std::vector<const Test*> open_tests;
    std::set<VariableId> tested;
    for (const Test& test : step.when) {
      std::set<VariableId> unknown;
      read(test.variable, unknown);
      if (test.same_as) read(*test.same_as, unknown);
      Table check;
      if (!unknown.empty()) check.column = *unknown.begin();
      if (unknown.size() > 1) check.row = *unknown.rbegin();
      if (!fill(check, [&] { return holds(test, values_) ? Code{1} : Code{0}; })) return false;
      const auto passing = std::ranges::count(check.entries, 1);
      if (passing == 0) return true;
      if (passing == std::ssize(check.entries)) continue;
      checks.push_back(std::move(check));
      open_tests.push_back(&test);
      tested.merge(unknown);
    }
    std::set<VariableId> operand;
    if (step.kind != Step::Kind::set) read(step.kind == Step::Kind::copy ? step.from : target, operand);

    if ((checks.empty() && operand.empty()) || field_of(target).bits == 0) {
      const auto code = operand.empty() ? code_after(step) : Code{0};
      if (!code) return false;
      settled_[target] = *code;
      if (!looked_up_.contains(target) && given(target) == field_of(target).values[*code]) {
        settled_.erase(target);
      }
      return true;
    }

    std::set<VariableId> others = tested;
    others.insert(operand.begin(), operand.end());
    std::set<VariableId> own;
    read(target, own);
    others.erase(target);
    const Input row = others.empty() ? Input{} : *others.begin();
    Table table{.target = target, .column = own.empty() ? Input{} : target, .row = row};
    if (others.empty() || (others.size() == 1 && size_of(table.column) * size_of(row) <= kMostEntries)) {
      const auto entry = [&] {
        const auto passes = [&](const Test* test) { return holds(*test, values_); };
        return std::ranges::all_of(open_tests, passes) ? code_after(step)
                                                       : field_of(target).code_of(values_[target]);
      };
      if (!fill(table, entry)) return false;
    } else {
      table = {.target = target, .column = operand.empty() ? Input{} : *operand.begin(), .is_checked = true};
      if (!fill(table, [&] { return code_after(step); })) return false;
      // The checks may skip the step, so the key must hold what the variable is by now.
      if (const auto settled = settled_.find(target); settled != settled_.end()) {
        tables_.push_back({.target = target, .entries = {settled->second}});
      }
      for (std::size_t check = 0; check < checks.size(); ++check) {
        checks[check].skip = static_cast<std::uint32_t>(checks.size() - check);
        tables_.push_back(std::move(checks[check]));
      }
    }
    settled_.erase(target);
    looked_up_.insert(target);
    if (tables_.empty() || !merge(tables_.back(), table)) tables_.push_back(std::move(table));
    return true;
  }

  /// Makes `first` do the work of `second` as well, if it can.
  bool merge(Table& first, const Table& second) const {
    if (first.is_checked || second.is_checked || first.target != second.target || !second.column ||
        (first.row && second.row && first.row != second.row)) {
      return false;
    }
    const Input row = first.row ? first.row : second.row;
    const std::size_t columns = size_of(first.column);
    std::vector<Code> entries;
    for (std::size_t at = 0; at < size_of(row); ++at) {
      for (std::size_t column = 0; column < columns; ++column) {
        const std::size_t between = first.entries[column + (first.row ? at * columns : 0)];
        entries.push_back(second.entries[between + (second.row ? at * size_of(second.column) : 0)]);
      }
    }
    first.row = row;
    first.entries = std::move(entries);
    return true;
  }

  /// Whether `table` alone takes its target from its old value to its new one, by nothing but that.
  [[nodiscard]] bool is_self_contained(const Table& table) const {
    return table.target && table.column == table.target && !table.row && !table.is_checked &&
           !settled_.contains(*table.target) &&
           std::ranges::count(tables_, table.target, &Table::target) == 1;
  }

  /// What the table adds to the code, if that is the same wherever the guard holds and no other table minds
  /// when. It may wrap round.
  [[nodiscard]] std::optional<Word> stride_of(const Table& table) const {
    const auto reads_target = [&](const Table& other) {
      return &other > &table && (other.column == table.target || other.row == table.target);
    };
    if (!is_self_contained(table) || std::ranges::any_of(tables_, reads_target)) return std::nullopt;
    std::optional<Word> stride;
    for (Code code = 0; code < table.entries.size(); ++code) {
      if (!guard_allows(guard_, field_of(*table.target), code)) continue;
      const Word here = Word{table.entries[code]} - code;
      if (stride.value_or(here) != here) return std::nullopt;
      stride = here;
    }
    return stride;
  }

  /// The codes that the variable may have before the move, and for which `keeps(code)`.
  template <class Keeps>
  [[nodiscard]] PackedTest codes_where(VariableId variable, const Keeps& keeps) const {
    PackedTest test{&field_of(variable), {}, false};
    const std::optional<Value> before = given(variable);
    const Code first = before ? test.field->code_of(*before).value_or(0) : 0;
    for (Code code = first; code < (before ? first + 1 : size_of(variable)); ++code) {
      if (keeps(code) && guard_allows(guard_, *test.field, code)) test.codes.push_back(code);
    }
    return test;
  }

  /// Adds the conditions under which `table` changes its target. They may speak of the key as it was before
  /// the move, since the first table to change anything finds it so.
  void add_changes(const Table& table, PackedCondition checks, std::vector<PackedCondition>& changes) const {
    const VariableId target = *table.target;
    if (settled_.contains(target) || std::ranges::count(tables_, table.target, &Table::target) > 1)
      checks.exact = false;
    const bool reads_target = table.column == target;
    const Input other = table.column && !reads_target ? table.column : table.row;
    const std::size_t columns = reads_target ? size_of(target) : 1;
    if (size_of(target) * size_of(other) > kMostEntries) return changes.push_back({checks.tests, false});
    std::map<std::vector<Code>, std::vector<Code>> others_by_changed;
    for (Code at = 0; at < size_of(other); ++at) {
      const auto is_changed = [&](Code code) {
        return table.entries[at * columns + (reads_target ? code : 0)] != code;
      };
      if (other && !guard_allows(guard_, field_of(*other), at)) continue;
      others_by_changed[codes_where(target, is_changed).codes].push_back(at);
    }
    for (const auto& [changed, others] : others_by_changed) {
      if (changed.empty()) continue;
      PackedCondition& change = changes.emplace_back(checks);
      change.tests.push_back({&field_of(target), changed, false});
      if (other) change.tests.push_back({&field_of(*other), others, false});
    }
  }

  Effect::Lookup lookup_of(const Table& table) {
    const auto bits_of = [&](Input input) { return input ? FieldBits::of(field_of(*input)) : FieldBits{}; };
    const auto [stored, is_new] = maker_.tables_.emplace(table.entries.begin(), table.entries.end());
    if (is_new) maker_.table_bytes_ += stored->size() * sizeof(Effect::Entry);
    const FieldBits target = bits_of(table.target);
    return {.table = stored->data(),
            .column = bits_of(table.column),
            .row = bits_of(table.row),
            .columns = static_cast<std::uint32_t>(size_of(table.column)),
            .skip = table.skip,
            .patch = {.keep = ~(Word{target.mask} << target.shift), .word = target.word},
            .scale = table.target ? Word{1} << target.shift : 0};
  }

  EffectMaker& maker_;
  State& values_;
  std::optional<Code> code_;
  const PackedCondition& guard_;
  std::size_t most_entries_ = maker_.table_bytes_ < kMostLookupBytes ? kMostEntries : 1;
  /// Codes that are the same in every state. They are written last, since no table needs to read them.
  std::map<VariableId, Code> settled_;
  std::set<VariableId> looked_up_;  ///< Targets of tables.
  std::vector<Table> tables_;
};

std::optional<Effect> EffectMaker::make(const Outcome& outcome, std::optional<Code> code,
                                        const PackedCondition& guard, Idling* idling) {
  Draft draft(*this, code, guard);
  if (!draft.follow(outcome.steps) || !draft.follow(task_.after_move)) return std::nullopt;
  std::optional<Effect> effect = draft.finish();
  if (effect && idling != nullptr) draft.narrow(*idling);
  return effect;
}

}  // namespace clew
