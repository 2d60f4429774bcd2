#include <jiban/study/common_parameters.h>

namespace jiban {

void declare_switch(Parameters &parameters, const std::string &name, Switch &variable,
                    const std::string &description) {
  parameters.add_choice<Switch>(name, variable, "automatic",
                                {{"automatic", std::nullopt}, {"false", false}, {"true", true}}, description);
}

void declare(Parameters &parameters, Discretization &discretization) {
  parameters.add_choice("Discretization/Element", discretization.element, "tetrahedron",
                        {{"tetrahedron", Element::tetrahedron},
                         {"hexahedron", Element::hexahedron},
                         {"discontinuous hexahedron", Element::discontinuous_hexahedron}},
                        "The finite element. Discontinuous ones take no yielding soil.");
  parameters.add_count("Discretization/Degree", discretization.degree, {1, 8},
                       "The polynomial degree: 1 or 2 on tetrahedra, 1 to 8 on hexahedra.");
}

void declare(Parameters &parameters, SolverSettings &settings) {
  parameters.add_choice("Solver/Method", settings.method, "automatic",
                        {{"automatic", Method::automatic},
                         {"block jacobi", Method::block_jacobi},
                         {"multigrid", Method::multigrid},
                         {"inner cg", Method::inner_cg},
                         {"amg", Method::amg},
                         {"direct", Method::direct}},
                        "How the linear systems are solved.");
  parameters.add_choice("Solver/Cycle", settings.cycle, "automatic",
                        {{"automatic", Cycle::automatic},
                         {"additive", Cycle::additive},
                         {"multiplicative", Cycle::multiplicative}},
                        "How a multigrid combines its levels.");
  parameters.add_choice("Solver/Coarse solver", settings.coarse_solver, "automatic",
                        {{"automatic", CoarseSolver::automatic},
                         {"cg", CoarseSolver::cg},
                         {"geometric", CoarseSolver::geometric},
                         {"amg", CoarseSolver::amg},
                         {"direct", CoarseSolver::direct}},
                        "How a multigrid solves its coarsest level.");
  declare_switch(parameters, "Solver/Selective multigrid", settings.selective,
                 "Whether the coarsest level of a time step's multigrid is solved exactly where it is ill "
                 "conditioned. If automatic, where that pays.");
  declare_switch(parameters, "Solver/FP21 vectors", settings.fp21_vectors,
                 "Whether the preconditioner stores its inverse blocks and smoothed residuals in 21 bits. If "
                 "automatic, only on a GPU.");
  declare_switch(parameters, "Solver/FP16 messages", settings.fp16_messages,
                 "Whether the preconditioner on tetrahedra sends its ghost values in 16 bits. If automatic, "
                 "it does not.");

  DirectSettings &direct = settings.direct;
  parameters.add_number(
      "Solver/Low-rank threshold", direct.low_rank_threshold, {0, 0.1},
      "What the direct solver's block low-rank compression may drop; 0 for no compression.");
  parameters.add_choice("Solver/Low-rank variant", direct.compress_before_solve, "UFSC",
                        {{"UFSC", false}, {"UCFS", true}},
                        "Whether a panel is compressed after its triangular solve (UFSC), or before (UCFS).");
  parameters.add_choice("Solver/Compress contribution blocks", direct.compress_contribution_blocks, "false",
                        {{"false", false}, {"true", true}},
                        "Whether the direct solver also compresses its working data.");
  parameters.add_path("Solver/Out-of-core directory", direct.out_of_core_directory,
                      "Where the direct solver keeps its factors. If empty, in memory.");
}

void declare_directory(Parameters &parameters, std::filesystem::path &directory) {
  parameters.add(
      "Output/Directory", "output", "Where the results go, relative to the working directory.",
      [&](const std::string &value) {
        if (value.empty())
          throw InputError("it is empty. Name a folder, or . for the working directory.");
        directory = value;
      },
      [](const std::string &value, const std::filesystem::path &) {
        return Parameters::resolve_path(value, std::filesystem::current_path());
      });
}

void declare_results(Parameters &parameters, std::filesystem::path &directory, bool &report) {
  declare_directory(parameters, directory);
  parameters.add_choice("Output/Report", report, "true", {{"false", false}, {"true", true}},
                        "Whether to write report.html.");
}

} // namespace jiban
