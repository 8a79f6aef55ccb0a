#include "support/network.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "support/output_file.hpp"

namespace clew {

// It looks nowhere else, since a module of another build may not fit.
std::unique_ptr<Network> join_network(const std::string& folder) {
  std::error_code ignored;
  const auto home = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const std::string& place : {std::string("."), folder}) {
    const std::filesystem::path path = (home / place / "libclew_mpi.so").lexically_normal();
    if (!std::filesystem::exists(path, ignored)) continue;
    // Open MPI loads modules of its own, which must see its symbols.
    void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* const entry = library != nullptr ? dlsym(library, kNetworkEntry) : nullptr;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started.
    if (entry == nullptr) throw OutputError(fmt::format("cannot load clew's MPI module: {}", dlerror()));
    return std::unique_ptr<Network>(reinterpret_cast<Network* (*)()>(entry)());
  }
  throw OutputError(
      "this clew has no MPI module, so it cannot run under mpirun; install clew-mpi, or build clew where "
      "libopenmpi-dev is installed");
}

}  // namespace clew
