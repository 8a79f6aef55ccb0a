#include "tests/helpers/local_job.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "engine/explicit/external/ranks/coordinator.hpp"

namespace clew::testing {
namespace {

struct Mailbox {
  std::mutex mutex;
  std::condition_variable has_mail;
  std::deque<Message> messages;
};

class LocalNetwork final : public Network {
 public:
  /// There is a mailbox for each sender and receiver.
  LocalNetwork(unsigned rank, unsigned ranks, std::shared_ptr<std::deque<Mailbox>> boxes)
      : rank_(rank), ranks_(ranks), boxes_(std::move(boxes)) {}

  [[nodiscard]] unsigned rank() const override { return rank_; }
  [[nodiscard]] unsigned ranks() const override { return ranks_; }
  [[nodiscard]] unsigned ranks_on_machine() const override { return ranks_; }

  void send(unsigned to, Message message) override {
    Mailbox& box = (*boxes_)[rank_ * ranks_ + to];
    const std::scoped_lock lock(box.mutex);
    box.messages.push_back(std::move(message));
    box.has_mail.notify_one();
  }

  Message receive(unsigned from) override {
    Mailbox& box = (*boxes_)[from * ranks_ + rank_];
    std::unique_lock lock(box.mutex);
    box.has_mail.wait(lock, [&] { return !box.messages.empty(); });
    Message message = std::move(box.messages.front());
    box.messages.pop_front();
    return message;
  }

  void poll() override {}

 private:
  unsigned rank_;
  unsigned ranks_;
  std::shared_ptr<std::deque<Mailbox>> boxes_;
};

}  // namespace

LocalJob::LocalJob(unsigned ranks) {
  const auto boxes = std::make_shared<std::deque<Mailbox>>(ranks * ranks);
  for (unsigned rank = 0; rank < ranks; ++rank)
    ranks_.push_back(std::make_unique<LocalNetwork>(rank, ranks, boxes));
  for (unsigned rank = 1; rank < ranks; ++rank)
    servers_.emplace_back([this, rank] { external::serve(*ranks_[rank]); });
}

LocalJob::~LocalJob() {
  external::call_roll(*network());
  external::dismiss(*network());
  for (std::thread& server : servers_) server.join();
}

}  // namespace clew::testing
