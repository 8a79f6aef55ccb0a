// The only code that calls MPI. It is a module of its own, which clew loads under mpirun, so that the program
// runs where MPI is not installed.

#include <mpi.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <thread>

#include "support/network.hpp"

namespace clew {
namespace {

constexpr int kTag = 0;
constexpr int kExitWithNoAnswer = 3;
// A wait within a layer is short. Between searches it can be long, and should leave the core to others.
constexpr auto kLongestSpin = std::chrono::microseconds(50);
constexpr auto kLongestYielding = std::chrono::milliseconds(20);
constexpr auto kNap = std::chrono::microseconds(250);

[[noreturn]] void end_job(const char* why) {
  (void)std::fprintf(stderr, "clew: error: %s\n", why);
  MPI_Abort(MPI_COMM_WORLD, kExitWithNoAnswer);
  std::_Exit(kExitWithNoAnswer);
}

// By itself, MPI would exit with the error's number, which could pass for a verdict.
void require(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  end_job(text.data());
}

class MpiNetwork final : public Network {
 public:
  MpiNetwork() {
    int level = 0;
    require(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level));
    require(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    if (level < MPI_THREAD_SERIALIZED) end_job("this MPI was built without support for threads");
    require(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
    require(MPI_Comm_size(MPI_COMM_WORLD, &ranks_));
    MPI_Comm machine = MPI_COMM_NULL;
    require(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    require(MPI_Comm_size(machine, &ranks_on_machine_));
    require(MPI_Comm_free(&machine));
    arriving_.resize(ranks());
  }
  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;
  ~MpiNetwork() override {
    wait_until([this] { return leaving_.empty(); });
    MPI_Finalize();
  }

  [[nodiscard]] unsigned rank() const override { return static_cast<unsigned>(rank_); }
  [[nodiscard]] unsigned ranks() const override { return static_cast<unsigned>(ranks_); }
  [[nodiscard]] unsigned ranks_on_machine() const override {
    return static_cast<unsigned>(ranks_on_machine_);
  }

  void send(unsigned to, Message message) override {
    if (message.size() > INT32_MAX) end_job("a message is too long for MPI");
    Transfer& transfer = leaving_.emplace_back(Transfer{std::move(message)});
    require(MPI_Isend(transfer.message.data(), static_cast<int>(transfer.message.size()), MPI_UINT64_T,
                      static_cast<int>(to), kTag, MPI_COMM_WORLD, &transfer.request));
  }

  Message receive(unsigned from) override {
    std::deque<Transfer>& queue = arriving_[from];
    wait_until([&] { return !queue.empty() && queue.front().is_done(); });
    Message message = std::move(queue.front().message);
    queue.pop_front();
    return message;
  }

  void poll() override {
    try {
      while (accept_one()) {
      }
    } catch (const std::bad_alloc&) {
      end_job("out of memory for a message from another rank");
    }
    while (!leaving_.empty() && leaving_.front().is_done()) leaving_.pop_front();
  }

 private:
  struct Transfer {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;

    [[nodiscard]] bool is_done() {
      int done = 0;
      require(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
      return done != 0;
    }
  };

  bool accept_one() {
    int is_there = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status;
    require(MPI_Improbe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &is_there, &handle, &status));
    if (is_there == 0) return false;
    int words = 0;
    require(MPI_Get_count(&status, MPI_UINT64_T, &words));
    Transfer& transfer = arriving_[static_cast<std::size_t>(status.MPI_SOURCE)].emplace_back(
        Transfer{Message(static_cast<std::size_t>(words))});
    require(MPI_Imrecv(transfer.message.data(), words, MPI_UINT64_T, &handle, &transfer.request));
    return true;
  }

  template <class Condition>
  void wait_until(const Condition& is_met) {
    const auto began = std::chrono::steady_clock::now();
    for (poll(); !is_met(); poll()) {
      const auto waited = std::chrono::steady_clock::now() - began;
      if (waited > kLongestYielding) {
        std::this_thread::sleep_for(kNap);
      } else if (waited > kLongestSpin) {
        std::this_thread::yield();
      }
    }
  }

  int rank_ = 0;
  int ranks_ = 1;
  int ranks_on_machine_ = 1;
  std::deque<Transfer> leaving_;
  std::vector<std::deque<Transfer>> arriving_;  ///< By the rank that sent them.
};

}  // namespace
}  // namespace clew

extern "C" clew::Network* clew_join_network_1() { return new clew::MpiNetwork(); }
