#pragma once

#include <jiban/operators/discretization.h>
#include <jiban/program/parameters.h>
#include <jiban/solvers/solver.h>

/// Parameters that any program may offer. The variables' present values are the defaults of the numbers.
namespace jiban {

/// A choice of `automatic`, `false` and `true`.
void declare_switch(Parameters &parameters, const std::string &name, Switch &variable,
                    const std::string &description);

/// Discretization/Element and Discretization/Degree.
void declare(Parameters &parameters, Discretization &discretization);

/// Solver/Method, and the choices within the methods.
void declare(Parameters &parameters, SolverSettings &settings);

/// Output/Directory.
void declare_directory(Parameters &parameters, std::filesystem::path &directory);

/// That and Output/Report.
void declare_results(Parameters &parameters, std::filesystem::path &directory, bool &report);

} // namespace jiban
