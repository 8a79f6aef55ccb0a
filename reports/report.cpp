#include "reports/report.hpp"

#include <algorithm>

namespace clew {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::proved: return "proved";
    case Verdict::softlock: return "softlock";
    case Verdict::unwinnable: return "unwinnable";
    case Verdict::explored: return "explored";
    case Verdict::invalid: return "invalid";
    case Verdict::inconclusive: break;
  }
  return "inconclusive";
}

int exit_code(const Report& report) {
  switch (report.verdict) {
    case Verdict::proved:
      return std::ranges::any_of(report.checks, [](const Check& check) { return check.passed == false; }) ? 1
                                                                                                          : 0;
    case Verdict::explored: return 0;
    case Verdict::softlock:
    case Verdict::unwinnable: return 1;
    case Verdict::invalid: return 2;
    case Verdict::inconclusive: break;
  }
  return 3;
}

}  // namespace clew
