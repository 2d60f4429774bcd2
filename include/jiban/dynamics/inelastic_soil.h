#pragma once

#include <jiban/dynamics/part.h>
#include <jiban/operators/material_points.h>
#include <jiban/soil/soil_law.h>

#include <deal.II/base/aligned_vector.h>

namespace jiban {

/// A law for each material; null for one that stays elastic.
using SoilLaws = std::vector<std::shared_ptr<const SoilLaw>>;

/// Which materials have a law.
std::vector<bool> yielding_materials(const SoilLaws &laws);

struct Relaxations;
struct Mechanism;
struct Prestress;

/// The forces by which soil falls short of the elastic operator, as it yields and as its stress relaxes, and
/// the history of its points.
class InelasticSoil : public Part {
public:
  InelasticSoil(std::shared_ptr<const MaterialPoints> points, SoilLaws laws);
  ~InelasticSoil() override;

  void start(const State &state) override;
  bool begin_step(const Step &step, Vector<double> &load) override;
  bool responds() const override;
  double stiffening() const override;
  bool gives_whole_stress(unsigned int material) const override;
  void add_response(const Vector<double> &displacement, Vector<double> &force) override;
  void commit(const State &state) override;
  void serialize(Archive &archive) override;

  /// Shows `reader` by how much the stress at the end of the present step would fall short of the elastic
  /// one.
  void read_deficits(const Vector<double> &displacement, const MaterialPoints::Reader &reader) const;

  /// Gives each block that has a law a static state, from which its strains then count. It replaces any
  /// earlier one.
  void prestress(const std::function<Prestress(std::size_t block)> &of_block);

  const MaterialPoints &material_points() const { return *points; }

  /// The largest engineering shear strain so far in each material that has points, over all ranks.
  std::vector<double> peak_strains(MPI_Comm communicator) const;

private:
  friend struct Relaxations;

  InelasticSoil(std::shared_ptr<const MaterialPoints> points, SoilLaws laws, const Relaxations &damping);

  struct Block {
    unsigned int material;
    const SoilLaw *unstressed_law, *law; ///< With the variants of its points.
    std::size_t first_state, first_memory;
    double peak_strain = 0;
  };

  void find_deficit(const Block &block, const TensorBlock &strain, TensorBlock &deficit) const;
  void find_step_deficit(const Block &block, const TensorBlock &strain, TensorBlock &deficit) const;
  void prefetch(std::size_t block) const;
  void settle(const Vector<double> &displacement, Vector<double> &force);
  void commit_block(Block &block, const TensorBlock &strain);
  void update_memories(const std::function<std::vector<Mechanism>(unsigned int material)> &mechanisms,
                       bool commits);

  std::shared_ptr<const MaterialPoints> points;
  SoilLaws laws, variant_laws, prestressed_laws;
  std::unique_ptr<Relaxations> relaxations;
  std::vector<Block> blocks;
  dealii::AlignedVector<float> states;

  bool relaxes = false, is_explicit = false;
  const State *committed = nullptr;
  double step_size = 0;         ///< The memories of relaxation are for a next step of this size.
  Vector<double> memory_forces; ///< Theirs; empty until the first step.
};

} // namespace jiban
