#include "reports/graphviz.hpp"

#include <chrono>
#include <optional>

#include "support/output_file.hpp"
#include "support/subprocess.hpp"

namespace clew {

std::string render_with_graphviz(std::string_view dot_source, const std::string& format, Budget& budget) {
  budget.require();
  // At a Ctrl-C of its own, it would write half a picture and claim success.
  Subprocess dot({"dot", "-T" + format}, "Graphviz's 'dot'");
  const auto is_within_budget = [&] {
    budget.require(dot.own_bytes());
    return true;
  };
  // It reads a whole graph before it writes, so neither side blocks the other. Its exit tells of a failure.
  (void)dot.write(dot_source, is_within_budget);
  dot.close_input();
  std::string rendered;
  while (dot.read(rendered, is_within_budget) == Subprocess::Result::done) continue;
  std::optional<Subprocess::Exit> ended;
  while (!(ended = dot.await_exit(std::chrono::milliseconds(10)))) is_within_budget();
  if (ended->code == Subprocess::kCannotRun) {
    throw OutputError(
        "cannot run Graphviz's 'dot'. Install it (apt install graphviz); only .dot, .graphml and .json maps "
        "can be made without it");
  }
  if (ended->code != 0) throw OutputError("Graphviz's 'dot' failed");
  if (format == "png" && rendered.size() > kEndOfPngHeader) rendered.insert(kEndOfPngHeader, kPngSignature);
  if (const auto end = rendered.rfind("startxref"); format == "pdf" && end != std::string::npos)
    rendered.insert(end, kPdfSignature);
  return rendered;
}

}  // namespace clew
