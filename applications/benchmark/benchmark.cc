// Measures the speed of the operators and of the solvers, each against its baselines within one run.
// doc/performance.md has the results.

#include "benchmarks.h"

int main(int argc, char **argv) {
  using namespace jiban;

  enum class Part { usual, tetrahedra, hexahedra, laplace, newton, graded, direct } part = Part::usual;
  unsigned int tetrahedra_edge = 40, hexahedra_edge = 20;
  double time_step = 0.005;
  std::filesystem::path mesh_file;

  Parameters parameters;
  parameters.add_choice("Benchmark/Part", part, "usual",
                        {{"usual", Part::usual},
                         {"tetrahedra", Part::tetrahedra},
                         {"hexahedra", Part::hexahedra},
                         {"laplace", Part::laplace},
                         {"newton", Part::newton},
                         {"graded", Part::graded},
                         {"direct", Part::direct}},
                        "What to time. The usual is the operators, which are the first three.");
  parameters.add_count(
      "Tetrahedra/Boxes per edge", tetrahedra_edge, {1, 50},
      "Of the cube. Each box is six tetrahedra; 40 give 1.6 million unknowns and need 7 GB.");
  parameters.add_count("Hexahedra/Boxes per edge", hexahedra_edge, {1, 50},
                       "Of the cube; 20 give 1.6 million unknowns at Q4.");
  parameters.add_path("Graded/Mesh file", mesh_file, "Such as that of parameter_files/graded.geo.");
  parameters.add_number("Direct/Time step", time_step, {1e-4, 0.1}, "In s.");

  const Program program{"benchmark", "Times the operators and the solvers against their baselines.", false,
                        false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &invocation) {
    if (part == Part::usual || part == Part::tetrahedra)
      benchmark_tetrahedra(invocation, tetrahedra_edge);
    if (part == Part::usual || part == Part::hexahedra)
      benchmark_hexahedra(invocation, hexahedra_edge);
    if (part == Part::usual || part == Part::laplace)
      benchmark_laplace(invocation, hexahedra_edge);
    if (part == Part::newton)
      benchmark_newton(invocation, hexahedra_edge);
    if (part == Part::graded)
      benchmark_graded(invocation, mesh_file);
    if (part == Part::direct)
      benchmark_direct(invocation, time_step);
  });
}
