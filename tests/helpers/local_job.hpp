#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "support/network.hpp"

namespace clew::testing {

/// A job whose ranks are threads of this process. The caller is rank 0, and the others serve until this ends.
class LocalJob {
 public:
  explicit LocalJob(unsigned ranks);
  LocalJob(const LocalJob&) = delete;
  LocalJob& operator=(const LocalJob&) = delete;
  ~LocalJob();

  [[nodiscard]] Network* network() const { return ranks_.front().get(); }

 private:
  std::vector<std::unique_ptr<Network>> ranks_;
  std::vector<std::thread> servers_;
};

}  // namespace clew::testing
