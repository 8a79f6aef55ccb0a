#include "apps/cli/forge_options.hpp"

#include <CLI/CLI.hpp>

#include "apps/cli/arguments.hpp"

namespace clew::cli {

void add_forge_options(CLI::App& app, Arguments& arguments) {
  ForgeOptions& options = arguments.forge;
  app.footer(
      "Examples:\n"
      "  clew forge tale.js -o tale.html\n"
      "  clew forge tales/*.js --back-link index.html\n"
      "  clew forge --shelf tales\n"
      "  clew forge tale.src.html\n"
      "  clew forge --all\n"
      "  clew forge --check --strict\n"
      "  clew forge --audit-seen site");
  app.add_option("INPUT", arguments.worlds,
                 "Worlds, or .src.html files to inline; with --all, --shelf or --audit-seen, folders")
      ->type_name("");
  CLI::Option* output = app.add_option("-o,--output", arguments.output,
                                       "The page (default: NAME.html beside the input); - is standard output")
                            ->type_name("FILE");
  CLI::Option* all = app.add_flag(
      "--all", options.all, "Inline every .src.html in the folder and below it (default: the git root)");
  CLI::Option* shelf =
      app.add_flag("--shelf", options.shelf,
                   "Write index.html, with a card for each forged page in the folder (default: this one)");
  app.add_option("--title", options.shelf_title, "The heading of the shelf")->needs(shelf)->type_name("TEXT");
  CLI::Option* check =
      app.add_flag("--check", options.only_compares,
                   "Write nothing; exit 1 if a page is stale or missing. With no input, it means --all");
  app.add_flag("--audit-seen", options.audits_seen,
               "Warn of each page in index.src.html's PLACES that does not set its ws:seen:ID")
      ->excludes(all, shelf, check, output);
  app.add_flag("--strict", options.is_strict, "Fail on an asset over 4 MiB, or on a warning of --audit-seen");
  app.add_flag("--force", options.force,
               "Forge a world that fails its checks, or replace a file that no forge made");
  CLI::Option* link =
      app.add_option("--back-link", options.back_link, "Link a world's page back to this address")
          ->type_name("URL");
  app.add_option("--back-label", options.back_label, "The words of that link")
      ->needs(link)
      ->type_name("TEXT");
  app.callback([&arguments, &options] {
    arguments.command = Arguments::Command::forge;
    if (!arguments.worlds.empty()) return;
    if (options.only_compares && !options.shelf) options.all = true;
    if (!options.all && !options.shelf && !options.audits_seen)
      throw CLI::ValidationError("name a world or a .src.html, or use --all, --check or --shelf");
  });
}

}  // namespace clew::cli
