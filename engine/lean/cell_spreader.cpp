#include "engine/lean/cell_spreader.hpp"

namespace clew::lean {

CellSpreader::CellSpreader(const CellCode& code, const CellRules& rules)
    : code_(code), rules_(rules), cell_(code.words()), next_(code.words()) {}

void CellSpreader::spread(RecordView records, Outbox& outbox) {
  code_.words() == 1 ? spread_cells<1>(records, nullptr, outbox) : spread_cells<0>(records, nullptr, outbox);
}

void CellSpreader::spread_through(RecordView records, RecordSpan open, Outbox& outbox) {
  code_.words() == 1 ? spread_cells<1>(records, open.data(), outbox)
                     : spread_cells<0>(records, open.data(), outbox);
}

template <std::size_t Words>
void CellSpreader::spread_cells(RecordView records, Word* open, Outbox& outbox) {
  const std::size_t words = Words != 0 ? Words : code_.words();
  Word* const cell = cell_.data();
  for (std::size_t at = 0; at < records.size(); at += words + 1) {
    code_.read<Words>(&records[at], cell);
    Word states = records[at + words];
    if (open != nullptr) {
      states |= open[at + words] = rules_.reach_within<Words>(cell, states, open[at + words], slides_);
    } else if (const Word within = rules_.step_within<Words>(cell, states); within != 0) {
      *std::copy_n(&records[at], words, outbox.add(records[at], words + 1)) = within;
    }
    Words == 1 ? hold_exits(cell[0], states) : send_exits(states, outbox);
  }
  if (Words == 1) send_held(outbox);
}

// Everything is written, and the count says what is kept: a branch here would be mispredicted.
[[gnu::always_inline]] inline void CellSpreader::hold_exits(Word cell, Word states) {
  Word* out = held_.room(2 * rules_.most_exits());
  rules_.for_each_exit<1>(&cell, states, [&](const Word* flips, Word mask) {
    out[0] = cell ^ flips[0];
    out[1] = mask;
    out += mask != 0 ? 2 : 0;
  });
  held_.end_at(out);
}

void CellSpreader::send_held(Outbox& outbox) {
  const CellCode code = code_;
  const RecordView held = held_.all();
  for (std::size_t at = 0; at < held.size();) {
    const Word cell = held[at];
    Word mask = 0;
    for (; at < held.size() && held[at] == cell; at += 2) mask |= held[at + 1];
    const Word hash = code.hash_of<1>(&cell);
    Word* const record = outbox.add(hash, 2);
    record[0] = hash;
    record[1] = mask;
  }
  held_.clear();
}

void CellSpreader::send_exits(Word states, Outbox& outbox) {
  const std::size_t words = code_.words();
  const Word* last_flips = nullptr;
  Word* record = nullptr;
  rules_.for_each_exit<0>(cell_.data(), states, [&](const Word* flips, Word mask) {
    if (mask == 0) return;
    if (std::exchange(last_flips, flips) != flips) {
      for (std::size_t word = 0; word < words; ++word) next_[word] = cell_[word] ^ flips[word];
      const Word hash = code_.hash_of(next_.data());
      record = outbox.add(hash, words + 1);
      std::copy_n(next_.data(), words, record);
      record[0] = hash;
      record[words] = 0;
    }
    record[words] |= mask;
  });
}

}  // namespace clew::lean
