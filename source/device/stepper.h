#pragma once

#include "algorithms/quasi_newton.h"
#include "kernels/mechanism.h"

#include <jiban/base/scheme.h>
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

/// A part of the damping matrix.
struct Dashpot {
  unsigned int node;            ///< Owned by this rank.
  std::array<double, 9> matrix; ///< Row after row, and symmetric.
};

/// Moves `bytes_per_node` for each node between two buffers on the host, and returns when that is done.
using Exchange = std::function<void(const void *from, void *to, std::size_t bytes_per_node)>;

/// One rank's nodes of the four-node or the ten-node cells.
struct Level {
  unsigned int nodes_per_cell = 10;
  unsigned int n_owned_nodes = 0; ///< Those that no cell of any rank uses stay zero.
  unsigned int n_nodes = 0;       ///< The ghosts follow the owned nodes.

  /// Cell after cell, in the order of kernels/tetrahedron.h. Entries may be `fixed`, and may repeat.
  std::vector<unsigned int> cell_nodes;
  std::vector<Dashpot> dashpots;

  /// The owned nodes that other ranks hold as ghosts, neighbour after neighbour. They may repeat.
  std::vector<unsigned int> shared_nodes;

  /// From a buffer in the order of `shared_nodes` to one in the order of the ghosts, and the other way round.
  /// They only move bytes. Either all ranks set them, and then call them in the same sequence, or none does.
  Exchange send_to_ghosts, send_to_owners;
};

using Mechanism = kernels::Mechanism;

struct Soil {
  Material solid;                    ///< That of the operator, stiffened if it relaxes.
  std::optional<IwanSoil> law;       ///< None if it stays elastic.
  std::vector<Mechanism> mechanisms; ///< None without constant-Q damping.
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

  Level fine;
  std::optional<Level> linear; ///< The same cells with four nodes, if `fine` has ten.

  std::vector<double> masses; ///< The mass matrix times ones: three for each owned node.

  /// Replaces n numbers by their sums over the ranks, the same on each. Empty on a single rank.
  std::function<void(double *values, std::size_t n)> sum;

  double tolerance = 1e-7;
  unsigned int iteration_limit = 200;
  bool adams_bashforth = true;
  Options options;
};

/// A force on an owned entry. Several may act on the same one.
struct Load {
  unsigned int entry;
  double value;
};

/// All that a stepper remembers but its predictor, copied to the host.
struct History {
  /// The owned entries of the state's four vectors, of the soil's response, and of the forces of the last two
  /// renewals. Those that the model does not need are empty.
  std::array<std::vector<double>, 7> vectors;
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

/// All ranks call prepare(), try_step() and commit() together. The rest, and construction, are local. Only
/// the thread that made a stepper may use it.
class Stepper {
public:
  virtual ~Stepper() = default;

  /// Puts the ground at rest in a frame with this acceleration. A new stepper is at rest in a still frame.
  virtual void start(const std::array<double, 3> &frame_acceleration) = 0;

  /// Sets up the solver, and forgets the predictor's history. Call it first, and when the step size changes.
  virtual void prepare(const Scheme &scheme) = 0;

  /// Seeks equilibrium one step after the committed state, which stays as it is. The forces of relaxation are
  /// `memory_share` times those of the last renewal, and for the rest those of the one before.
  virtual bool try_step(const std::array<double, 3> &frame_acceleration, double memory_share,
                        const std::vector<Load> &loads) = 0;

  /// Accepts the step that has just succeeded. The memories are renewed at the end of each nominal step.
  virtual void commit(bool renew_memories) = 0;

  /// Copies the owned entries of the committed state. Null pointers are skipped.
  virtual void download(double *displacement, double *velocity, double *acceleration, double *lagged) = 0;

  /// False if the last step failed because a force was not finite.
  virtual bool stayed_finite() const = 0;

  virtual History history() const = 0;

  /// Takes a history() of this stepper with other values in it.
  virtual void restore(const History &history) = 0;

  /// By material, on this rank: the largest engineering shear strain so far, if it yields or relaxes.
  virtual std::vector<double> peak_strains() const = 0;

  /// Since construction.
  virtual IterationCounts counts() const = 0;

  /// The device, and after prepare() the solver too.
  virtual std::string description() const = 0;

  /// What this rank holds on the device.
  virtual std::size_t device_bytes() const = 0;
};

/// Runs the GPU's code on this processor. A stepper copies what it needs of the model.
std::unique_ptr<Stepper> make_host_stepper(const Model &model);

/// Throws InputError unless this build has CUDA and the machine has a usable GPU for each of its ranks.
/// A rank that sees only one, as Slurm binds them to tasks, takes that.
void require_gpu(int rank_on_machine, int ranks_on_machine);

/// Throws as require_gpu() does. Later failures of the GPU, such as a lack of memory, throw RunError.
std::unique_ptr<Stepper> make_gpu_stepper(const Model &model, int rank_on_machine, int ranks_on_machine);

} // namespace jiban::device
