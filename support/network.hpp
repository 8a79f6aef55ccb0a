#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace clew {

using Message = std::vector<std::uint64_t>;

/// Carries messages between the processes of one job, its *ranks*. Those from one rank to another arrive
/// whole and in order. Nothing here fails: if a rank is lost, the job is ended. For one thread at a time.
class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  [[nodiscard]] virtual unsigned rank() const = 0;
  [[nodiscard]] virtual unsigned ranks() const = 0;
  /// How many ranks share this one's machine, itself included.
  [[nodiscard]] virtual unsigned ranks_on_machine() const = 0;

  /// Returns at once.
  virtual void send(unsigned to, Message message) = 0;
  /// Waits for the next one.
  [[nodiscard]] virtual Message receive(unsigned from) = 0;
  /// Keeps messages moving while the caller does other work.
  virtual void poll() = 0;
};

/// The function with which a module makes its Network. The number changes whenever the class does.
inline constexpr const char* kNetworkEntry = "clew_join_network_1";

/// Loads the MPI module, from beside the program or else from `folder` as seen from there, and joins the job.
/// Throws OutputError.
[[nodiscard]] std::unique_ptr<Network> join_network(const std::string& folder);

}  // namespace clew
