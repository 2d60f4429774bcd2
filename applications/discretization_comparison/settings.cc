#include "settings.h"

#include <jiban/study/common_parameters.h>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <set>

namespace comparison {

namespace {

using jiban::concat;
using jiban::InputError;
using jiban::Parameters;
using Words = std::vector<std::string>;

const Words equation_words = {"poisson", "elasticity"}, geometry_words = {"affine", "curved"},
            precision_words = {"double", "float"},
            approach_words = {"continuous",    "discontinuous",       "tetrahedra",
                              "sparse matrix", "static condensation", "hdg"};

Words items(const std::string &list) {
  Words pieces = jiban::split(boost::replace_all_copy(list, ";", ","), ',');
  pieces.erase(std::remove(pieces.begin(), pieces.end(), ""), pieces.end());
  return pieces;
}

/// Any of some words, which name the values of an enumeration in order.
template <typename Choice>
void add_choices(Parameters &parameters, const std::string &name, std::vector<Choice> &variable,
                 const std::string &usual, const Words &words, const std::string &description) {
  const std::string list = boost::join(words, ", ");
  parameters.add(name, usual, description + " Any of: " + list + ".",
                 [&variable, words, list](const std::string &value) {
                   std::set<Choice> chosen;
                   for (const std::string &item : items(value)) {
                     const auto found = std::find(words.begin(), words.end(), jiban::normalize_name(item));
                     if (found == words.end())
                       throw InputError(concat("'", item, "' is not a choice. Use any of: ", list, "."));
                     chosen.insert(Choice(found - words.begin()));
                   }
                   variable.assign(chosen.begin(), chosen.end());
                 });
}

void add_counts(Parameters &parameters, const std::string &name, std::vector<unsigned int> &variable,
                const std::string &usual, const unsigned int highest, const std::string &description) {
  parameters.add(name, usual, description, [&variable, highest](const std::string &value) {
    std::set<unsigned int> chosen;
    for (const std::string &item : items(value)) {
      const double number = jiban::to_number(item).value_or(0);
      if (number < 1 || number > highest || number != std::round(number))
        throw InputError(concat("'", item, "' is not a whole number from 1 to ", highest,
                                ". Put commas between the numbers."));
      chosen.insert(unsigned(number));
    }
    variable.assign(chosen.begin(), chosen.end());
  });
}

Formula read_formula(const std::string &text) {
  if (text.empty())
    throw InputError("it is empty. Give a formula in x, y and z.");
  return Formula(text);
}

void declare_problem(Parameters &parameters, Settings &settings) {
  add_choices(parameters, "Problem/Equations", settings.equations, "poisson", equation_words,
              "What is solved on the unit cube, with the exact solution on its boundary.");
  parameters.add("Problem/Coefficient", "1",
                 "The conductivity, or the shear modulus: a positive formula in x, y and z.",
                 [&](const std::string &text) { settings.coefficient = read_formula(text); });
  parameters.add("Problem/Solution", "sin(5*x - 3.8*y + 6.2*z + 0.3)",
                 "The exact solution of Poisson's equation.",
                 [&](const std::string &text) { settings.solution = read_formula(text); });
  parameters.add(
      "Problem/Displacement", "sin(5*x - 3.8*y + 6.2*z); cos(3*x + 5*y - 4*z); sin(6*x + 2*y + 3*z)",
      "That of elasticity: three formulas with semicolons between them.", [&](const std::string &text) {
        const Words parts = jiban::split(text, ';');
        if (parts.size() != 3)
          throw InputError("it needs three formulas, with semicolons between them.");
        std::transform(parts.begin(), parts.end(), settings.displacement.begin(), read_formula);
      });
  parameters.add_number("Problem/Poisson ratio", settings.poisson_ratio, {0, 0.499}, "For elasticity.");
  parameters.add_number("Problem/Contrast", settings.contrast, {1e-6, 1e6},
                        "The coefficient jumps by this factor above z = 0.5. Unless it is 1, the exact "
                        "solution is the given one "
                        "times z - 0.5, over that factor above, so that the flux is continuous.");
}

void declare_sweep(Parameters &parameters, Settings &settings) {
  add_choices(parameters, "Sweep/Methods", settings.approaches, boost::join(approach_words, ", "),
              approach_words, "What is compared. If empty, only waves are.");
  add_counts(parameters, "Sweep/Degrees", settings.degrees, "1, 2, 3, 4", 8,
             "Polynomial degrees from 1 to 8.");
  add_counts(parameters, "Sweep/Cells per edge", settings.cells_per_edge, "2, 4, 8, 16, 32", 1024,
             "The refinements. Multigrid can coarsen a mesh as often as this number can be halved.");
  add_choices(parameters, "Sweep/Meshes", settings.geometries, "affine", geometry_words,
              "The shapes of the cells: cubes, or cubes that a smooth map has bent.");
  add_choices(parameters, "Sweep/Precisions", settings.precisions, "double", precision_words,
              "Those of the operator.");
  parameters.add_number("Sweep/Most unknowns", settings.most_unknowns, {1, 2e9},
                        "Larger combinations are skipped.");
  parameters.add_number("Sweep/Most matrix entries", settings.most_entries, {1, 1e13},
                        "So are those whose sparse matrix would be larger than this.");
}

} // namespace

const std::string &name(const Equation equation) {
  return equation_words[unsigned(equation)];
}

const std::string &name(const Approach approach) {
  return approach_words[unsigned(approach)];
}

const std::string &name(const Geometry geometry) {
  return geometry_words[unsigned(geometry)];
}

const std::string &name(const Precision precision) {
  return precision_words[unsigned(precision)];
}

jiban::Element element_of(const Approach approach) {
  return approach == Approach::tetrahedra ? jiban::Element::tetrahedron
         : approach == Approach::discontinuous || approach == Approach::hdg
             ? jiban::Element::discontinuous_hexahedron
             : jiban::Element::hexahedron;
}

Settings::Settings(Parameters &parameters) {
  declare_problem(parameters, *this);
  declare_sweep(parameters, *this);

  parameters.add_number("Solver/Tolerance", tolerance, {1e-13, 0.1},
                        "By how much the residual must shrink. In float, it is 1e-6 at the least.");
  parameters.add_choice("Solver/Matrix solver", matrix_solver, "amg",
                        {{"amg", jiban::Method::amg}, {"direct", jiban::Method::direct}},
                        "For the methods that assemble a matrix: CG with Trilinos ML, or MUMPS.");

  add_choices(parameters, "Waves/Methods", wave_approaches, "",
              {approach_words.begin(), approach_words.begin() + 3},
              "Those that carry a wave through a contrast of stiffness. If empty, none do.");
  add_counts(parameters, "Waves/Degrees", wave_degrees, "1, 2, 3, 4", 8, "Polynomial degrees from 1 to 8.");
  parameters.add_list("Waves/Nodes per wavelength", nodes_per_wavelength, {1, 200},
                      "In the soft layer. They are rounded to whole cells.");
  parameters.add_choice(
      "Waves/Integrator", explicit_waves, "explicit", {{"explicit", true}, {"implicit", false}},
      "Explicit steps give continuous elements a diagonal mass, and are as long as is stable.");
  parameters.add_number("Waves/Most unknowns", most_wave_unknowns, {1, 2e9}, "Larger meshes are skipped.");

  jiban::declare_results(parameters, directory, report);
}

} // namespace comparison
