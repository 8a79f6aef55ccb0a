cmake_minimum_required(VERSION 3.25)
project(clew VERSION 0.1.0 DESCRIPTION "Proves that a game world can always be won" LANGUAGES CXX)

option(CLEW_TESTS "Build the tests and benchmarks, if their libraries are installed" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_INSTALL "Give clew install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_MPI "Build the module that clew loads under mpirun, if MPI is installed" ${PROJECT_IS_TOP_LEVEL})
option(CLEW_WERROR "Treat compiler warnings as errors" OFF)
set(CLEW_SANITIZE "" CACHE STRING "Empty, 'thread', or 'fuzz' (libFuzzer with ASan and UBSan; needs Clang)")
set(CLEW_COLD_OPTIONS "" CACHE STRING "In a unity build, compiler options for the readers, reports, maps and command line")
set(CLEW_PLAIN_LIBRARY "" CACHE FILEPATH "A unity build's libclew.a, to lend a test's build the units that it need not compile")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(Threads REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(yaml-cpp 0.7 REQUIRED)
find_path(CLEW_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(CLEW_CEREAL_INCLUDE_DIR cereal/cereal.hpp REQUIRED)
find_path(CLEW_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(CLEW_EDIT_INCLUDE_DIR histedit.h REQUIRED)
find_library(CLEW_EDIT_LIBRARY edit REQUIRED)

include(cmake/settings.cmake)
include(cmake/forge_assets.cmake)

# The report's style and script go into the program, so that it needs no other file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  reports/page/report.css reports/page/report.js reports/page/simulation.css)
file(READ reports/page/report.css CLEW_REPORT_STYLE)
file(READ reports/page/report.js CLEW_REPORT_SCRIPT)
file(READ reports/page/simulation.css CLEW_SIMULATION_STYLE)
configure_file(reports/page/assets.cpp.in report_assets.cpp @ONLY)
include(cmake/tale_assets.cmake)

add_library(clew_library STATIC
  support/budget.cpp
  support/descriptor.cpp
  support/edits.cpp
  support/machine_memory.cpp
  support/output_file.cpp
  support/pages.cpp
  support/source_file.cpp
  support/text.cpp
  support/workers.cpp
  worlds/building.cpp
  worlds/complaints.cpp
  worlds/fingerprint.cpp
  worlds/flat_model.cpp
  worlds/formats.cpp
  worlds/goals.cpp
  worlds/interpreter.cpp
  worlds/phrasing.cpp
  worlds/plain_search.cpp
  worlds/relaxed_game.cpp
  worlds/trace.cpp
  worlds/value_sets.cpp
  worlds/yaml.cpp
  worlds/cave/clocks.cpp
  worlds/cave/compile.cpp
  worlds/cave/deeds.cpp
  worlds/cave/dwarves.cpp
  worlds/cave/handling.cpp
  worlds/cave/hints.cpp
  worlds/cave/invariants.cpp
  worlds/cave/layout.cpp
  worlds/cave/loader.cpp
  worlds/cave/naming.cpp
  worlds/cave/nouns.cpp
  worlds/cave/playthrough.cpp
  worlds/cave/puzzles.cpp
  worlds/cave/reader.cpp
  worlds/cave/refusals.cpp
  worlds/cave/regions.cpp
  worlds/cave/routes.cpp
  worlds/cave/score.cpp
  worlds/cave/senses.cpp
  worlds/cave/sentence.cpp
  worlds/cave/session.cpp
  worlds/cave/shapes.cpp
  worlds/cave/travel.cpp
  worlds/cave/vocabulary.cpp
  worlds/cave/walking.cpp
  worlds/cave/workshop.cpp
  worlds/dungeon/agenda.cpp
  worlds/dungeon/compile.cpp
  worlds/dungeon/deck.cpp
  worlds/dungeon/document.cpp
  worlds/dungeon/form.cpp
  worlds/dungeon/load_cards.cpp
  worlds/dungeon/load_effects.cpp
  worlds/dungeon/load_rolls.cpp
  worlds/dungeon/load_sites.cpp
  worlds/dungeon/load_trackers.cpp
  worlds/dungeon/load_turns.cpp
  worlds/dungeon/loader.cpp
  worlds/dungeon/privacy.cpp
  worlds/dungeon/reader.cpp
  worlds/dungeon/round.cpp
  worlds/dungeon/rules_text.cpp
  worlds/dungeon/settings.cpp
  worlds/dungeon/tabletop.cpp
  worlds/halfstreet/actions.cpp
  worlds/halfstreet/fields.cpp
  worlds/halfstreet/item_rules.cpp
  worlds/halfstreet/layout.cpp
  worlds/halfstreet/loader.cpp
  worlds/halfstreet/naming.cpp
  worlds/halfstreet/note.cpp
  worlds/halfstreet/patcher.cpp
  worlds/halfstreet/reader.cpp
  worlds/halfstreet/references.cpp
  worlds/halfstreet/replies.cpp
  worlds/halfstreet/rules.cpp
  worlds/halfstreet/sentence.cpp
  worlds/halfstreet/session.cpp
  worlds/halfstreet/slot.cpp
  worlds/lantern/clauses.cpp
  worlds/lantern/lexer.cpp
  worlds/lantern/literal_parser.cpp
  worlds/lantern/names.cpp
  worlds/lantern/patcher.cpp
  worlds/lantern/reader.cpp
  worlds/lantern/script.cpp
  worlds/lantern/shape.cpp
  worlds/lantern/tale.cpp
  worlds/linear/compile.cpp
  worlds/linear/elaboration.cpp
  worlds/linear/expansion.cpp
  worlds/linear/grounder.cpp
  worlds/linear/invariants.cpp
  worlds/linear/net.cpp
  worlds/linear/packing.cpp
  worlds/linear/patcher.cpp
  worlds/linear/prover.cpp
  worlds/linear/reader.cpp
  worlds/linear/rule_maker.cpp
  worlds/linear/scout.cpp
  worlds/linear/scripts.cpp
  worlds/linear/signature.cpp
  worlds/linear/syntax.cpp
  worlds/linear/terms.cpp
  graph/action_graph.cpp
  graph/components.cpp
  graph/markov.cpp
  graph/paths.cpp
  graph/reverse_reach.cpp
  graph/algebra/sparse_system.cpp
  engine/audit.cpp
  engine/backward_search.cpp
  engine/census.cpp
  engine/coverage.cpp
  engine/effect.cpp
  engine/expander.cpp
  engine/explicit_engine.cpp
  engine/explorer.cpp
  engine/fatal_edges.cpp
  engine/frontier.cpp
  engine/key_layout.cpp
  engine/key_table.cpp
  engine/low_variables.cpp
  engine/nearby.cpp
  engine/packed_model.cpp
  engine/panel.cpp
  engine/pivot.cpp
  engine/quotient.cpp
  engine/chance/byte_panel.cpp
  engine/chance/convoy.cpp
  engine/chance/odds.cpp
  engine/chance/packed_rules.cpp
  engine/chance/walk.cpp
  engine/chance/walk_chart.cpp
  engine/chance/walk_graph.cpp
  engine/chance/wanderer.cpp
  engine/lean/blocks.cpp
  engine/lean/cell_code.cpp
  engine/lean/cell_rules.cpp
  engine/lean/cell_spreader.cpp
  engine/lean/cell_table.cpp
  engine/lean/checkpoint.cpp
  engine/lean/checksum.cpp
  engine/lean/crew.cpp
  engine/lean/crossings.cpp
  engine/lean/depot.cpp
  engine/lean/edges.cpp
  engine/lean/flood.cpp
  engine/lean/inverse.cpp
  engine/lean/journal.cpp
  engine/lean/keeper.cpp
  engine/lean/key_tree.cpp
  engine/lean/layers.cpp
  engine/lean/lean_audit.cpp
  engine/lean/lean_engine.cpp
  engine/lean/ledger.cpp
  engine/lean/membership.cpp
  engine/lean/records.cpp
  engine/lean/routes.cpp
  engine/lean/runs.cpp
  engine/lean/shards.cpp
  engine/lean/share.cpp
  engine/lean/site.cpp
  engine/lean/spill_file.cpp
  engine/lean/spreader.cpp
  engine/lean/stepping_down.cpp
  engine/lean/surveys.cpp
  engine/lean/team.cpp
  engine/lean/value_tally.cpp
  engine/reductions/copies.cpp
  engine/reductions/dead_variables.cpp
  engine/reductions/lifting.cpp
  engine/reductions/merging.cpp
  engine/reductions/near_start.cpp
  engine/reductions/reduced_solution.cpp
  engine/reductions/reduction.cpp
  engine/reductions/slicing.cpp
  engine/reductions/step_slicing.cpp
  engine/symbolic/any_route.cpp
  engine/symbolic/chains.cpp
  engine/symbolic/envelope.cpp
  engine/symbolic/envelope_search.cpp
  engine/symbolic/forest.cpp
  engine/symbolic/shortest_routes.cpp
  engine/symbolic/space.cpp
  engine/symbolic/survey.cpp
  engine/symbolic/symbolic_engine.cpp
  engine/symbolic/variable_order.cpp
  engine/witness/circuit.cpp
  engine/witness/doom.cpp
  engine/witness/errand_search.cpp
  engine/witness/estimator.cpp
  engine/witness/horizon.cpp
  engine/witness/planner.cpp
  engine/witness/shortening.cpp
  engine/witness/trap_hunt.cpp
  engine/witness/undoing.cpp
  engine/witness/walker.cpp
  checker/advice.cpp
  checker/cause.cpp
  checker/checker.cpp
  checker/endings.cpp
  checker/findings.cpp
  checker/five_checks.cpp
  checker/fixes.cpp
  checker/greedy_win.cpp
  checker/guards.cpp
  checker/impassable_gate.cpp
  checker/inspection.cpp
  checker/library.cpp
  checker/limits_aside.cpp
  checker/losses.cpp
  checker/moves_file.cpp
  checker/needs.cpp
  checker/own_checks.cpp
  checker/playouts.cpp
  checker/profiler.cpp
  checker/questions.cpp
  checker/race.cpp
  checker/root_cause.cpp
  checker/shallow_trap.cpp
  checker/transcript.cpp
  checker/warnings.cpp
  checker/wearing_down.cpp
  checker/forge/cards.cpp
  checker/forge/html.cpp
  checker/forge/inliner.cpp
  checker/forge/javascript.cpp
  checker/forge/module_stripping.cpp
  checker/forge/new_files.cpp
  checker/forge/pages.cpp
  checker/forge/starter.cpp
  checker/maps/compass.cpp
  checker/maps/contents.cpp
  checker/maps/corridors.cpp
  checker/maps/gazetteer.cpp
  checker/maps/itinerary.cpp
  checker/maps/mazes.cpp
  checker/maps/phrases.cpp
  checker/maps/plotting.cpp
  checker/maps/precedence.cpp
  checker/maps/progress.cpp
  checker/maps/progress_along_win.cpp
  checker/maps/projection.cpp
  checker/maps/puzzles.cpp
  checker/maps/rooms.cpp
  checker/maps/scene.cpp
  checker/maps/shares.cpp
  checker/maps/states.cpp
  checker/maps/tidying.cpp
  checker/maps/views.cpp
  checker/maps/wall.cpp
  checker/maps/wall_tables.cpp
  checker/maps/ways.cpp
  checker/play/digest.cpp
  checker/play/game.cpp
  checker/play/library.cpp
  checker/play/narrator.cpp
  checker/play/oracle.cpp
  checker/play/players.cpp
  checker/play/referee.cpp
  checker/play/save.cpp
  checker/play/score.cpp
  checker/simulation/distribution.cpp
  checker/simulation/figures.cpp
  checker/simulation/parameters.cpp
  checker/simulation/sampling.cpp
  checker/simulation/simulator.cpp
  checker/simulation/statistics.cpp
  checker/simulation/tally.cpp
  checker/simulation/tracing.cpp
  checker/simulation/traps.cpp
  checker/witness/explanation.cpp
  checker/witness/inquest.cpp
  checker/witness/prizes.cpp
  reports/graphviz.cpp
  reports/json.cpp
  reports/junit.cpp
  reports/markup.cpp
  reports/profile_text.cpp
  reports/report.cpp
  reports/sarif.cpp
  reports/terminal.cpp
  reports/text.cpp
  reports/exports/languages.cpp
  reports/exports/model_json.cpp
  reports/exports/script.cpp
  reports/maps/clearings.cpp
  reports/maps/data.cpp
  reports/maps/dot.cpp
  reports/maps/grid.cpp
  reports/maps/lettering.cpp
  reports/maps/panels.cpp
  reports/maps/routing.cpp
  reports/maps/sheet.cpp
  reports/maps/tints.cpp
  reports/maps/wall_dot.cpp
  reports/page/charts.cpp
  reports/page/page.cpp
  reports/shelf/shelf.cpp
  reports/simulation/bars.cpp
  reports/simulation/csv.cpp
  reports/simulation/digest.cpp
  reports/simulation/json.cpp
  reports/simulation/markdown.cpp
  reports/simulation/numbers.cpp
  reports/simulation/page.cpp
  reports/simulation/tables.cpp
  reports/simulation/text.cpp
  reports/tale/tale.cpp
  ${PROJECT_BINARY_DIR}/tale_assets.cpp
  ${PROJECT_BINARY_DIR}/shelf_assets.cpp
  ${PROJECT_BINARY_DIR}/starter_files.cpp
  ${PROJECT_BINARY_DIR}/report_assets.cpp)
add_library(clew::clew ALIAS clew_library)
set_target_properties(clew_library PROPERTIES OUTPUT_NAME clew EXPORT_NAME clew POSITION_INDEPENDENT_CODE ON)
target_compile_features(clew_library PUBLIC cxx_std_20)
target_include_directories(clew_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(clew_library PRIVATE TBB::tbb fmt::fmt Threads::Threads
  # The target was renamed in yaml-cpp 0.8.
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
clew_internal(clew_library)
if(CMAKE_UNITY_BUILD)
  clew_divide_library()
  clew_unit_options("-isystem;${EIGEN3_INCLUDE_DIR}" algebra)
  # A file with definitions of its own would be left out of its unit.
  target_compile_definitions(clew_library PRIVATE CLEW_VERSION="${PROJECT_VERSION}")
else()
  set_source_files_properties(graph/algebra/sparse_system.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${EIGEN3_INCLUDE_DIR}")
  set_source_files_properties(checker/library.cpp PROPERTIES COMPILE_DEFINITIONS CLEW_VERSION="${PROJECT_VERSION}")
  # Parsing these is a third of the time that a file takes to compile.
  target_precompile_headers(clew_library PRIVATE
    <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <set> <span> <string>
    <unordered_map> <unordered_set> <variant> <vector> <boost/dynamic_bitset.hpp> <fmt/format.h>)
endif()

add_executable(clew
  checker/cli/arguments.cpp
  checker/cli/checkpoints.cpp
  checker/cli/commands.cpp
  checker/cli/console.cpp
  checker/cli/forge.cpp
  checker/cli/forge_options.cpp
  checker/cli/main.cpp
  checker/cli/manual.cpp
  checker/cli/mpi_job.cpp
  checker/cli/new.cpp
  checker/cli/outputs.cpp
  checker/cli/play.cpp
  checker/cli/play_bot.cpp
  checker/cli/play_editor.cpp
  checker/cli/play_host.cpp
  checker/cli/play_process.cpp
  checker/cli/play_screen.cpp
  checker/cli/play_signals.cpp
  checker/cli/simulate.cpp
  checker/cli/watch.cpp)
target_link_libraries(clew PRIVATE clew::clew fmt::fmt CLI11::CLI11 ${CLEW_EDIT_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(clew SYSTEM PRIVATE ${CLEW_EDIT_INCLUDE_DIR})
clew_internal(clew)
if(CMAKE_UNITY_BUILD AND CLEW_COLD_OPTIONS)
  clew_unit_options("${CLEW_COLD_OPTIONS}" readers players reports maps)
  target_compile_options(clew PRIVATE ${CLEW_COLD_OPTIONS})
endif()

include(cmake/mpi.cmake)

if(CLEW_INSTALL)
  include(cmake/install.cmake)
endif()

if(CLEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
