#include "apps/cli/command_line.hpp"

int main(int argc, char** argv) { return clew::cli::run_command_line(argc, argv); }
