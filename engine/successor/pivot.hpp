#pragma once

// Nearly every action is tied to a room. So tables are kept for each value of one variable,
// the pivot, and a state tries only what might apply there. Tables are made when first needed, since a
// search that a limit cuts short may never see most of the rooms.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/successor/key_layout.hpp"

namespace clew {

/// Holds if the field's code is among `codes`; if `negated`, the opposite.
struct PackedTest {
  const Field* field;
  std::vector<Code> codes;  ///< Sorted.
  bool negated;

  [[nodiscard]] bool allows(Code code) const { return std::ranges::binary_search(codes, code) != negated; }
};

struct PackedCondition {
  std::vector<PackedTest> tests;
  /// If not, a test that compares two changing variables was left out, and the interpreter must confirm.
  bool exact = true;
};

/// `condition` as it stands, for keys at any value of the pivot. It must have no `same_as`.
[[nodiscard]] PackedCondition pack_condition(const KeyLayout& layout, const Condition& condition);

class Pivot {
 public:
  /// `variable` must lie lowest in the key.
  Pivot(const KeyLayout& layout, VariableId variable) : layout_(layout), field_(&layout.field(variable)) {}

  [[nodiscard]] const Field& field() const { return *field_; }

  /// The value that `variable` has in every state whose pivot has `code`, or any, if there is just one.
  [[nodiscard]] std::optional<Value> known(VariableId variable, std::optional<Code> code) const;
  /// Adds to `packed` what is left of `condition` in such states. Returns false if it cannot hold there.
  [[nodiscard]] bool narrow(const Condition& condition, Code code, PackedCondition& packed) const;
  /// The only codes at which `condition` can hold, or nothing if it might hold at any.
  [[nodiscard]] std::optional<std::vector<Code>> codes_for(const Condition& condition) const;

 private:
  const KeyLayout& layout_;
  const Field* field_;
};

/// Finds, among many conditions, those that might hold at a code of the pivot.
class PivotIndex {
 public:
  explicit PivotIndex(const Pivot& pivot) : pivot_(pivot), tied_(pivot.field().values.size()) {}

  /// Conditions are numbered in the order that they are added.
  void add(const Condition& condition);
  /// In rising order.
  [[nodiscard]] std::vector<std::uint32_t> candidates(Code code) const;

 private:
  const Pivot& pivot_;
  std::uint32_t count_ = 0;
  std::vector<std::vector<std::uint32_t>> tied_;
  std::vector<std::uint32_t> untied_;
};

/// One T for each code of the pivot, made on first use. Safe from any thread.
template <class T>
class PerPivot {
 public:
  explicit PerPivot(const Pivot& pivot) : mask_(pivot.field().mask()), slots_(pivot.field().values.size()) {}

  /// The T for the pivot in `key`. `make(code)` gives a unique_ptr to a new one.
  template <class Make>
  const T& get(const Word* key, const Make& make) const {
    const auto code = static_cast<Code>(key[0] & mask_);
    const T* made = slots_[code].load(std::memory_order_acquire);  // Publishes the T.
    return made != nullptr ? *made : fill(code, make);
  }

  /// Not while other threads are at work.
  [[nodiscard]] const std::vector<std::unique_ptr<const T>>& made() const { return owned_; }

 private:
  template <class Make>
  [[gnu::noinline]] const T& fill(Code code, const Make& make) const {
    const std::scoped_lock lock(mutex_);
    if (slots_[code].load(std::memory_order_relaxed) == nullptr) {
      slots_[code].store(owned_.emplace_back(make(code)).get(), std::memory_order_release);
    }
    return *slots_[code].load(std::memory_order_relaxed);
  }

  Word mask_;
  mutable std::vector<std::atomic<const T*>> slots_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<const T>> owned_;
};

}  // namespace clew
