#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace clew {

class Checkpoint;
class Network;

/// What an explicit search may use once its graph outgrows memory. None of it changes an answer.
struct Resources {
  bool steps_down = false;                  ///< If not, the search ends there.
  bool starts_external = false;             ///< It never keeps a graph.
  std::string spill_folder;                 ///< Empty for the usual place.
  std::optional<std::uint64_t> disk_bytes;  ///< The most that a rank may spill.
  /// What a rank plans its tables and buffers for, in place of the memory that is left. Tests make it tiny.
  std::optional<std::uint64_t> planned_bytes;
  bool undoes_rules = true;  ///< If not, it always searches backward by sweeps.
  Checkpoint* checkpoint = nullptr;
  Network* network = nullptr;  ///< This must be rank 0, and the others must be serving.
  /// Takes a sentence for the user, while the search goes on.
  std::function<void(const std::string&)> tell = [](const std::string& /*sentence*/) {};
};

}  // namespace clew
