#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/descriptor.hpp"

namespace clew {

/// Another program, with pipes for its input and output. Its standard error is this process's own. It has a
/// process group to itself, so it gets no Ctrl-C, and the whole group ends with this object.
class Subprocess {
 public:
  /// Is asked every few milliseconds of a wait, and gives whether to go on. It may throw.
  using MayWait = std::function<bool()>;
  enum class Result { done, closed, given_up };
  struct Exit {
    bool is_by_signal = false;
    int code = 0;  ///< Or the signal's number.
  };

  /// The code with which it exits if the program is not on the PATH.
  static constexpr int kCannotRun = 127;

  /// Throws OutputError, which calls it `name`, if no process can be made.
  Subprocess(std::vector<std::string> command, std::string_view name);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  [[nodiscard]] Result write(std::string_view bytes, const MayWait& may_wait) const;
  void close_input() { input_ = Descriptor(); }
  /// Adds what it writes next to `bytes`.
  [[nodiscard]] Result read(std::string& bytes, const MayWait& may_wait) const;

  /// Nothing if it still runs after `patience`.
  [[nodiscard]] std::optional<Exit> await_exit(std::chrono::milliseconds patience) const;
  /// Sends SIGTERM to its group.
  void ask_to_end() const;
  /// Its memory, less the pages of its libraries, which the machine shares.
  [[nodiscard]] std::uint64_t own_bytes() const;

 private:
  int id_ = 0;
  Descriptor input_;
  Descriptor output_;
};

}  // namespace clew
