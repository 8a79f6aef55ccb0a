#include "checker/cli/forge_options.hpp"

#include <CLI/CLI.hpp>

#include "checker/cli/arguments.hpp"

namespace clew::cli {

void add_forge_options(CLI::App& app, Arguments& arguments) {
  ForgeOptions& options = arguments.forge;
  app.footer("Examples:\n  clew forge tale.js -o tale.html");
  app.add_option("INPUT", arguments.worlds, "Worlds")->required()->type_name("");
  app.add_option("-o,--output", arguments.output,
                 "The page (default: NAME.html beside the input); - is standard output")
      ->type_name("FILE");
  app.add_flag("--check", options.only_compares, "Write nothing; exit 1 if a page is stale or missing");
  app.add_flag("--force", options.force,
               "Forge a world that fails its checks, or replace a hand-written page");
  app.add_option("--back-link", options.back_link, "Link the page back to this address")->type_name("URL");
  app.add_option("--back-label", options.back_label, "The words of that link")->type_name("TEXT");
  app.callback([&arguments] { arguments.command = Arguments::Command::forge; });
}

}  // namespace clew::cli
