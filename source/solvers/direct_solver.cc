#include "solvers/direct_solver.h"

#include "parallel/roll_call.h"
#include "solvers/machine_share.h"

#include <jiban/base/error.h>
#include <jiban/base/machine.h>
#include <jiban/base/text.h>

#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <dmumps_c.h>
#include <unistd.h>

#include <numeric>

namespace jiban {

namespace {

namespace mpi = dealii::Utilities::MPI;

enum Job { start = -1, end = -2, analyse = 1, factorise = 2, substitute = 3 };

/// MUMPS gives large counts as minus the number of millions.
double count(const int value) {
  return value < 0 ? -1e6 * value : value;
}

bool needs_more_workspace(const int error) {
  return error == -8 || error == -9 || error == -14 || error == -15 || error == -17 || error == -20;
}

std::string explain(const int error, const int detail) {
  const std::string codes = concat(" (MUMPS error ", error, ", ", detail, ")");
  if (error == -6 || error == -10 || error == -40)
    return "The direct solver found the matrix singular" + codes +
           ". Fix a boundary of the body, or lower Solver/Low-rank threshold.";
  if (error == -5 || error == -7 || error == -13 || error == -19 || needs_more_workspace(error))
    return "The direct solver ran out of memory" + codes +
           ". Raise Solver/Low-rank threshold, set Solver/Out-of-core directory, or use Method = multigrid.";
  if (error == -90)
    return "The direct solver could not write its factors" + codes +
           ". Free some space in Solver/Out-of-core directory.";
  return "The direct solver failed" + codes + ". Use another Solver/Method.";
}

} // namespace

/// One factorisation. The members are numbered from one, as in MUMPS' manual.
template <typename Number>
class DirectSolver<Number>::Mumps {
public:
  Mumps(const DirectSettings &settings, MPI_Comm communicator)
      : communicator(communicator), roll_call(communicator) {
    const std::string directory = settings.out_of_core_directory.string();
    const bool usable =
        directory.size() < sizeof(data.ooc_tmpdir) && access(directory.c_str(), W_OK | X_OK) == 0;
    if (!directory.empty() && mpi::min(usable ? 1 : 0, communicator) == 0)
      throw InputError(concat("Solver/Out-of-core directory: ", directory,
                              " is not a writable folder with a path of at most 255 bytes. Name another."));

    data.comm_fortran = MPI_Comm_c2f(communicator);
    data.par = 1;
    data.sym = 1; // Positive definite.
    run(start);
    control(1) = control(2) = control(3) = -1; // No printing.
    control(8) = 7;                            // Scale, which gives the threshold its meaning.
    control(13) = 1;                           // ScaLAPACK would leave the largest front uncompressed.
    control(18) = 3;                           // Each rank gives its own rows.
    control(22) = directory.empty() ? 0 : 1;
    // Compressed factors would stay in memory, so those for the disk are compressed only while they are made.
    control(35) = settings.low_rank_threshold == 0 ? 0 : directory.empty() ? 2 : 3;
    control(36) = settings.compress_before_solve ? 1 : 0;
    control(37) = settings.compress_contribution_blocks ? 1 : 0;
    data.cntl[7 - 1] = settings.low_rank_threshold;
    if (!directory.empty())
      data.ooc_tmpdir[directory.copy(data.ooc_tmpdir, sizeof(data.ooc_tmpdir) - 1)] = 0;
  }

  // Ending is collective, and an exception may be this rank's alone.
  ~Mumps() {
    if (std::uncaught_exceptions() == 0 || roll_call.all_answer())
      run(end);
  }

  int &control(const int i) { return data.icntl[i - 1]; }
  int information(const int i) const { return data.infog[i - 1]; }

  void run(const Job job) {
    data.job = job;
    dmumps_c(&data);
  }

  void check() const {
    if (information(1) < 0)
      throw RunError(explain(information(1), information(2)));
  }

  void take_upper_triangle(const Operator<Number> &matrix, const Weights &weights) {
    dealii::TrilinosWrappers::SparseMatrix sparse;
    matrix.assemble(weights, sparse);
    const Epetra_CrsMatrix &source = sparse.trilinos_matrix();
    for (int local = 0; local < source.NumMyRows(); ++local) {
      int length = 0, *places = nullptr;
      double *entries = nullptr;
      source.ExtractMyRowView(local, length, entries, places);
      for (int k = 0; k < length; ++k)
        if (const int row = source.GRID64(local), column = source.GCID64(places[k]); row <= column) {
          rows.push_back(row + 1);
          columns.push_back(column + 1);
          values.push_back(entries[k]);
        }
    }
    data.n = sparse.m();
    data.nnz_loc = values.size();
    data.irn_loc = rows.data();
    data.jcn_loc = columns.data();
    data.a_loc = values.data();
  }

  /// Being killed for want of memory would leave the user without a message.
  void refuse_if_beyond_memory() {
    const double bytes = 1e6 * information(control(22) != 0 ? 27 : control(35) != 0 ? 37 : 17);
    const double share = bytes * machine_share(communicator);
    if (mpi::max(share > usable_memory() ? 1 : 0, communicator) == 1)
      throw InputError(
          concat("The model is too large for memory: the direct solver needs about ", memory_text(bytes),
                 ". Use Solver/Method = multigrid, Solver/Out-of-core directory, or more machines."));
  }

  DMUMPS_STRUC_C data{};
  MPI_Comm communicator;
  RollCall roll_call;
  std::vector<int> rows, columns;
  std::vector<double> values;
};

template <typename Number>
DirectSolver<Number>::DirectSolver(const Operator<Number> &matrix, DirectSettings settings)
    : matrix(matrix), settings(std::move(settings)) {}

template <typename Number>
DirectSolver<Number>::~DirectSolver() = default;

template <typename Number>
void DirectSolver<Number>::set_weights(const Weights &weights) {
  mumps.reset();
  mumps = std::make_unique<Mumps>(settings, matrix.partitioner()->get_mpi_communicator());
  mumps->take_upper_triangle(matrix, weights);
  mumps->run(analyse);
  mumps->check();
  mumps->refuse_if_beyond_memory();

  // Control 14 is the workspace beyond the estimate, in per cent.
  mumps->run(factorise);
  while (needs_more_workspace(mumps->information(1)) && mumps->control(14) < 500) {
    mumps->control(14) = 2 * mumps->control(14) + 20;
    mumps->run(factorise);
  }
  mumps->check();
}

template <typename Number>
unsigned int DirectSolver<Number>::solve(Vector<Number> &x, const Vector<Number> &b, double) {
  MPI_Comm communicator = mumps->communicator;
  std::vector<double> own(b.begin(), b.end()), all(mpi::this_mpi_process(communicator) == 0 ? b.size() : 0);
  const int size = own.size();
  std::vector<int> sizes(mpi::n_mpi_processes(communicator)), starts(sizes.size());
  MPI_Gather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, 0, communicator);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);

  MPI_Gatherv(own.data(), size, MPI_DOUBLE, all.data(), sizes.data(), starts.data(), MPI_DOUBLE, 0,
              communicator);
  mumps->data.rhs = all.data();
  mumps->run(substitute);
  mumps->check();
  MPI_Scatterv(all.data(), sizes.data(), starts.data(), MPI_DOUBLE, own.data(), size, MPI_DOUBLE, 0,
               communicator);
  std::copy(own.begin(), own.end(), x.begin());
  return 1;
}

template <typename Number>
std::string DirectSolver<Number>::description() const {
  return settings.low_rank_threshold > 0 ? concat("MUMPS, block low-rank at ", settings.low_rank_threshold)
                                         : "MUMPS";
}

template <typename Number>
FactorStatistics DirectSolver<Number>::statistics() const {
  const int compression = mumps->control(35);
  return {mumps->data.rinfog[(compression != 0 ? 14 : 3) - 1],
          count(mumps->information(compression == 2 ? 35 : 29)), 1e6 * mumps->information(22)};
}

template class DirectSolver<float>;
template class DirectSolver<double>;

} // namespace jiban
