#pragma once

#include "algorithms/explicit_step.h"
#include "algorithms/quasi_newton.h"
#include "soil/relaxation.h"

#include <jiban/base/scheme.h>
#include <jiban/base/triplets.h>
#include <jiban/soil/iwan.h>

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// The time step on tetrahedra, with all vectors and the soil's history resident on a GPU. It solves the
/// equations of TimeStepper and InelasticSoil to the same criterion. In a vector, the three components of a
/// node follow each other.
namespace jiban::device {

/// Stands for a node that is held at zero.
constexpr unsigned int fixed = std::numeric_limits<unsigned int>::max();

/// Moves `bytes_per_node` for each node between two buffers on the host, and returns when that is done.
using Exchange = std::function<void(const void *from, void *to, std::size_t bytes_per_node)>;

/// One rank's nodes of the four-node or the ten-node cells.
struct Level {
  unsigned int nodes_per_cell = 10;
  unsigned int n_owned_nodes = 0; ///< Those that no cell of any rank uses stay zero.
  unsigned int n_nodes = 0;       ///< The ghosts follow the owned nodes.

  /// Cell after cell, in the order of kernels/tetrahedron.h. Entries may be `fixed`, and may repeat.
  std::vector<unsigned int> cell_nodes;
  std::vector<NodeBlock> dashpots; ///< On owned nodes.

  /// The owned nodes that other ranks hold as ghosts, neighbour after neighbour. They may repeat.
  std::vector<unsigned int> shared_nodes;

  /// From a buffer in the order of `shared_nodes` to one in the order of the ghosts, and the other way round.
  /// They only move bytes. Either all ranks set them, and then call them in the same sequence, or none does.
  Exchange send_to_ghosts, send_to_owners;
};

struct Soil {
  Material solid;              ///< That of the operator, stiffened if it relaxes.
  std::optional<IwanSoil> law; ///< None if it stays elastic.
  Relaxation relaxation;
};

enum class Preconditioner { automatic, block_jacobi, two_level };

/// They change the work, and not the converged answer.
struct Options {
  /// Without a linear level, this is block Jacobi whatever it says.
  Preconditioner preconditioner = Preconditioner::automatic;
  bool fp21_vectors = true;     ///< Inside the preconditioner.
  bool fp16_arithmetic = false; ///< In the cells of the preconditioner.
};

/// All but the cells, the levels' lists and the masses must be the same on every rank.
struct Model {
  /// Cells that follow each other should be close in space.
  std::vector<std::array<std::array<double, 3>, 4>> vertices;
  std::vector<unsigned int> material_ids; ///< By cell, into `soils`.
  std::vector<Soil> soils;

  double usual_step = 0; ///< That of the relaxations.

  Level fine;
  std::optional<Level> linear; ///< The same cells with four nodes, if `fine` has ten.

  std::vector<double> masses; ///< The mass matrix times ones: three for each owned node.
  bool is_explicit = false;   ///< Then those are lumped, and the solver's settings are idle.

  /// Replaces n numbers by their sums over the ranks, the same on each. Empty on a single rank.
  std::function<void(double *values, std::size_t n)> sum;

  double tolerance = 1e-7;
  unsigned int iteration_limit = 200;
  Predictor predictor = Predictor::adams_bashforth;
  std::size_t n_unknowns = 0; ///< On all ranks, for the automatic predictor.
  Options options;
};

using Values = std::vector<double>;

/// As jiban::Restriction.
struct Restriction {
  std::size_t n_rows = 0;
  Triplets terms = {};
  bool has_ghosts = false;
  std::function<void(Values &)> sum_shared = {}; ///< Empty if this rank shares no row.
};

/// Something on the host that meets the ground in the values of a restriction. Only those cross the bus.
struct Attachment {
  Restriction restriction;

  /// As those of jiban::Attachment.
  std::function<bool(const Step &, Values &forces)> find_loads;
  std::function<bool()> responds = [] { return false; };
  std::function<void(const Values &displacements, Values &forces)> find_response = {};
};

/// What the solver adds to its matrix: R^T matrix R, with these blocks on its diagonal.
struct Tangent {
  Restriction restriction;
  Triplets matrix;
  std::vector<NodeBlock> diagonal;
};

/// Explicit steps, as a jiban::ExplicitPlan has found them.
struct ExplicitPlan {
  struct Class {
    std::vector<LocalPolynomial::Step> steps;
    std::vector<unsigned int> cells, entries;
    std::vector<Tangent> riders; ///< See CarriedMasses::matrices().
  };

  CentralDifferences scheme;
  Weights weights; ///< Of the classes' products.
  std::vector<float> inverse_diagonal;
  std::vector<Tangent> riders;
  std::vector<Class> classes = {};
};

/// All that a stepper remembers but its predictor, copied to the host.
struct History {
  std::array<Values, 5> vectors; ///< The owned entries of the state's four, and of the response.
  double step_of_memories = 0;
  double largest_load = 0;

  /// Variable k of a cell's Gauss point q is `states[first + k * stride + q]`.
  struct Cell {
    std::size_t first, peak;
    unsigned int n_variables;
  };
  std::vector<Cell> cells; ///< In the model's order.
  std::size_t stride = 0;
  std::vector<float> states;
  std::vector<double> peaks;
};

/// All ranks call prepare(), try_step(), commit() and follow() together. The rest, and construction, are
/// local. Only the thread that made a stepper may use it.
class Stepper {
public:
  virtual ~Stepper() = default;

  /// Puts the ground at rest in a frame. A new stepper is at rest in a still one.
  virtual void start(const FrameMotion &frame) = 0;

  /// They replace the earlier ones.
  virtual void attach(const std::vector<Attachment> &attachments) = 0;

  /// Sets up the solver, and forgets the predictor's history. Call it first, and when the step size changes.
  virtual void prepare(const Scheme &scheme, const std::vector<Tangent> &tangents) = 0;

  /// Takes its place if the steps are explicit. The model must be this stepper's.
  virtual void prepare(const ExplicitPlan &plan, const Model &model) = 0;

  /// Seeks equilibrium one step after the committed state. Only an explicit step that succeeds moves that.
  virtual bool try_step(const Step &step) = 0;

  /// Accepts the step that has just succeeded.
  virtual void commit() = 0;

  /// Shows the committed displacement to the find_response() of an attachment.
  virtual void follow(std::size_t attachment) = 0;

  /// Chooses owned entries of the displacement and of the acceleration.
  virtual void watch(const std::vector<unsigned int> &displacement,
                     const std::vector<unsigned int> &acceleration) = 0;

  /// Copies those entries of the committed state to their places, the accelerations in single precision.
  virtual void download_watched(double *displacement, double *acceleration) = 0;

  /// Copies all owned entries of the committed state.
  virtual void download(double *displacement, double *velocity, double *acceleration, double *lagged) = 0;

  /// The largest absolute entries of the committed acceleration and velocity.
  virtual std::array<double, 2> largest_rates() = 0;

  /// False if the last step failed because a force was not finite.
  virtual bool stayed_finite() const = 0;

  virtual History history() const = 0;

  /// Takes a history() of this stepper with other values in it.
  virtual void restore(const History &history, const FrameMotion &frame) = 0;

  /// By material, on this rank: the largest engineering shear strain so far, if it yields or relaxes.
  virtual std::vector<double> peak_strains() const = 0;

  /// Since construction.
  virtual IterationCounts counts() const = 0;

  /// The device, and after prepare() the solver too.
  virtual std::string description() const = 0;

  /// What this rank holds on the device.
  virtual std::size_t device_bytes() const = 0;

  /// What has been copied between host and device since construction.
  virtual std::size_t bytes_crossed() const = 0;
};

/// Runs the GPU's code on this processor. A stepper copies what it needs of the model.
std::unique_ptr<Stepper> make_host_stepper(const Model &model);

/// Throws InputError unless this build has CUDA and the machine has a usable GPU for each of its ranks.
/// A rank that sees only one, as Slurm binds them to tasks, takes that.
void require_gpu(int rank_on_machine, int ranks_on_machine);

/// Throws as require_gpu() does. Later failures of the GPU, such as a lack of memory, throw RunError.
std::unique_ptr<Stepper> make_gpu_stepper(const Model &model, int rank_on_machine, int ranks_on_machine);

} // namespace jiban::device
