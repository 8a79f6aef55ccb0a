#include "reports/page/pictures.hpp"

#include <fmt/format.h>

#include "reports/graphviz.hpp"
#include "reports/maps/views/request.hpp"
#include "support/output_file.hpp"

namespace clew {

Pictures pictures_of(Report& report, std::size_t position, std::size_t wanted, Budget& budget) {
  Pictures pictures{maps_of(report)};
  const auto lay_out_the_rest = [&] {
    for (std::size_t i = pictures.svgs.size(); i < pictures.maps.size(); ++i) {
      const Map& map = pictures.maps[i];
      const std::string source = as_dot(map, budget, fmt::format("w{}-{}-map", position, map.view));
      const std::string svg = render_with_graphviz(source, "svg", budget);
      pictures.svgs.push_back(svg.substr(svg.find("<svg")));
    }
  };
  try {
    if (!budget.attempt(lay_out_the_rest) &&
        (!report.stopped_by || report.stopped_by == name_of(Stop::capacity)))
      report.stopped_by = name_of(budget.reason());
  } catch (const OutputError& error) {
    return {std::move(pictures.maps), {}, fmt::format("There are none: {}.", error.what())};
  }
  const Stop stop = report.stopped_by ? stop_named(*report.stopped_by) : Stop::none;
  if (pictures.svgs.size() < wanted && stop != Stop::none && stop != Stop::capacity) {
    pictures.note =
        fmt::format("The maps were cut short by {}.",
                    stop == Stop::interrupt ? "an interrupt" : fmt::format("the {} limit", name_of(stop)));
  }
  return pictures;
}

}  // namespace clew
