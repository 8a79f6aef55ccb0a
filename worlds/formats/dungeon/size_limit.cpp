#include "worlds/formats/dungeon/size_limit.hpp"

#include <fmt/format.h>

namespace clew::dungeon {
namespace {

constexpr std::size_t kMostMebibytesWrittenOut = 64;
constexpr std::size_t kBytesOfAPart = 64;
constexpr std::size_t kTimesNeededToWork = 10;

}  // namespace

std::size_t bytes_of(const Requisites& requisites) {
  std::size_t bytes = 0;
  for (const Requisite& one : requisites) bytes += kBytesOfAPart + one.marks.size() * sizeof(Value);
  return bytes;
}

std::size_t bytes_of(const Passage& passage) {
  std::size_t bytes = passage.text.size();
  for (const Effect& effect : passage.effects) bytes += kBytesOfAPart + bytes_of(effect.only_if);
  return bytes;
}

std::size_t bytes_of(const Condition& condition) {
  std::size_t bytes = 0;
  for (const Test& test : condition) bytes += kBytesOfAPart + test.values.size() * sizeof(Value);
  return bytes;
}

std::size_t bytes_of(const Step& step) { return kBytesOfAPart + bytes_of(step.when); }

void SizeLimit::add(std::size_t bytes, Span at) {
  if ((bytes_ += bytes) > kMostMebibytesWrittenOut << 20) {
    log_.give_up(at, "too-large",
                 fmt::format("written out for each step of the round, the rules pass {} MiB here",
                             kMostMebibytesWrittenOut),
                 "use fewer effects or steps, or trackers with fewer marks");
  }
  log_.heed_limits(bytes);
}

void SizeLimit::require_room_to_work() const { log_.heed_limits(kTimesNeededToWork * bytes_); }

}  // namespace clew::dungeon
