#include "checker/cli/forge_options.hpp"

#include <CLI/CLI.hpp>

#include "checker/cli/arguments.hpp"

namespace clew::cli {

void add_forge_options(CLI::App& app, Arguments& arguments) {
  ForgeOptions& options = arguments.forge;
  app.footer(
      "Examples:\n"
      "  clew forge tale.js -o tale.html\n"
      "  clew forge tales/*.js --back-link index.html\n"
      "  clew forge --shelf tales\n"
      "  clew forge tale.src.html\n"
      "  clew forge --all --check");
  app.add_option("INPUT", arguments.worlds,
                 "Worlds, or .src.html files to inline; with --all or --shelf, folders (default: this one)")
      ->type_name("");
  app.add_option("-o,--output", arguments.output,
                 "The page (default: NAME.html beside the input); - is standard output")
      ->type_name("FILE");
  app.add_flag("--all", options.all, "Inline every .src.html in the folder and below it");
  CLI::Option* shelf = app.add_flag("--shelf", options.shelf,
                                    "Write index.html, with a card for each forged page in the folder");
  app.add_option("--title", options.shelf_title, "The heading of the shelf")->needs(shelf)->type_name("TEXT");
  app.add_flag("--check", options.only_compares, "Write nothing; exit 1 if a page is stale or missing");
  app.add_flag("--force", options.force,
               "Forge a world that fails its checks, or replace a hand-written page");
  CLI::Option* link =
      app.add_option("--back-link", options.back_link, "Link a world's page back to this address")
          ->type_name("URL");
  app.add_option("--back-label", options.back_label, "The words of that link")
      ->needs(link)
      ->type_name("TEXT");
  app.callback([&arguments, &options] {
    arguments.command = Arguments::Command::forge;
    if (!arguments.worlds.empty()) return;
    if (!options.all && !options.shelf)
      throw CLI::ValidationError("name a world or a .src.html, or use --all or --shelf");
    arguments.worlds = {"."};
  });
}

}  // namespace clew::cli
