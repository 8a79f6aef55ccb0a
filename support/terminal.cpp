#include "support/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace clew {
namespace {

std::atomic<bool> trusts_terminals = true;  // Publishes nothing.

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets any.
  return value != nullptr ? value : "";
}

bool is_terminal(Stream stream) {
  return (trusts_terminals || stream == Stream::input) && isatty(static_cast<int>(stream)) == 1;
}

void distrust_terminals() { trusts_terminals = false; }

bool is_capable_terminal(Stream stream) { return is_terminal(stream) && environment("TERM") != "dumb"; }

bool wants_colour(Stream stream) { return is_capable_terminal(stream) && environment("NO_COLOR").empty(); }

std::size_t columns_of(Stream stream) {
  winsize size{};
  return ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace clew
