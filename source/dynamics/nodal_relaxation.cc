#include "dynamics/nodal_relaxation.h"

#include "dynamics/memory_forces.h"

#include <deal.II/dofs/dof_accessor.h>

#include <deque>

// Elastic stress is linear in the displacement, so the memory can be one of displacements, to which a layer's
// own stiffness matrix is applied. That matrix reads only the nodes in and beside the layer. Layers that lie
// far enough apart therefore share their vectors and one product, and so do layers with the same mechanisms.

namespace jiban {

namespace {

/// The matrix of a layer reaches the cells next to it, and ties take their nodes one cell further.
constexpr unsigned int layer_reach = 2;

using LayerSets = std::vector<std::set<unsigned int>>;

/// For each layer, those within its reach. Layers are neighbours if they share a vertex.
LayerSets nearby_layers(const Space &space, const unsigned int n_layers) {
  const auto &mesh = space.dof_handler().get_triangulation();
  std::vector<std::vector<unsigned int>> at_vertex(mesh.n_vertices());
  std::vector<unsigned char> touches(std::size_t(n_layers) * n_layers);
  for (const auto &cell : mesh.active_cell_iterators())
    for (const unsigned int v : cell->vertex_indices())
      if (auto &others = at_vertex[cell->vertex_index(v)];
          !cell->is_artificial() && std::count(others.begin(), others.end(), cell->material_id()) == 0) {
        others.push_back(cell->material_id());
        for (const unsigned int other : others)
          touches[other * n_layers + others.back()] = touches[others.back() * n_layers + other] = 1;
      }
  MPI_Allreduce(MPI_IN_PLACE, touches.data(), touches.size(), MPI_UNSIGNED_CHAR, MPI_MAX,
                space.communicator());

  LayerSets nearby(n_layers);
  for (unsigned int l = 0; l < n_layers; ++l) {
    nearby[l] = {l};
    for (unsigned int round = 0; round < layer_reach; ++round)
      for (const unsigned int known : std::set(nearby[l]))
        for (unsigned int other = 0; other < n_layers; ++other)
          if (touches[known * n_layers + other] != 0)
            nearby[l].insert(other);
  }
  return nearby;
}

class NodalRelaxation : public Part {
public:
  NodalRelaxation(const Body &body, const Relaxations &relaxations)
      : by_layer(relaxations.by_material), forces(relaxations.time_step), sum(body.space().partitioner()),
        layer_of_node(body.space().n_owned_nodes()) {
    const Space &space = body.space();
    for (unsigned int cell = 0; cell < space.cells().size(); ++cell)
      for (const unsigned int node : space.nodes(cell))
        if (node < layer_of_node.size())
          layer_of_node[node] = space.cells()[cell]->material_id();

    const LayerSets nearby = nearby_layers(space, by_layer.size());
    for (unsigned int l = 0; l < by_layer.size(); ++l)
      if (relaxations.acts_in(l))
        join_a_group(l, nearby[l]);
    for (Group &group : groups) {
      // The damping matrix of these materials is the stiffness matrix of the group's layers.
      std::vector<Material> materials = relaxations.materials;
      for (const unsigned int l : group.layers)
        materials[l].beta = 1;
      group.law = make_elastic_law(materials);
      group.matrix = body.make_operator(*group.law);
      group.memories.assign(by_layer[group.layers[0]].mechanisms().size(), sum);
    }
  }

  void start(const State &state) override {
    forces.start(state);
    for (Group &group : groups)
      for (Vector<double> &memory : group.memories)
        set_zero(memory);
  }

  bool begin_step(const Step &step, Vector<double> &load) override {
    forces.add_to(load, step);
    return true;
  }

  void commit(const State &state) override {
    if (!forces.is_due(state.time))
      return;
    Vector<double> &next = forces.renew(state);
    for (Group &group : groups) {
      set_zero(sum);
      for_each_entry_of(group, [&](const unsigned int i, const unsigned int layer) {
        for (std::size_t k = 0; k < group.memories.size(); ++k) {
          const Relaxation::Mechanism &mechanism = by_layer[layer].mechanisms()[k];
          double &memory = group.memories[k].local_element(i);
          memory = mechanism.decay * memory + mechanism.gain * state.displacement.local_element(i);
          sum.local_element(i) += memory;
        }
      });
      group.matrix->add_product({0, 1, 0}, next, sum);
    }
  }

  void serialize(Archive &archive) override {
    std::vector<Vector<double> *> all;
    for (Group &group : groups)
      for (Vector<double> &memory : group.memories)
        all.push_back(&memory);
    if (archive.has("shared memories"))
      archive.fields("shared memories", all);
    else
      migrate_format_1(archive);
    forces.serialize(archive);
  }

private:
  struct Group {
    std::vector<unsigned int> layers;
    std::map<unsigned int, unsigned int>
        reader; ///< By the layer of a node: a layer of the group that reads it.
    std::shared_ptr<const Law> law;
    std::unique_ptr<Operator<double>> matrix;
    std::vector<Vector<double>> memories;
  };

  void join_a_group(const unsigned int layer, const std::set<unsigned int> &nearby) {
    const auto has_room = [&](const Group &group) {
      return std::all_of(nearby.begin(), nearby.end(), [&](const unsigned int place) {
        const auto other = group.reader.find(place);
        return other == group.reader.end() ||
               by_layer[other->second].mechanisms()[0].gain == by_layer[layer].mechanisms()[0].gain;
      });
    };
    const auto found = std::find_if(groups.begin(), groups.end(), has_room);
    Group &group = found != groups.end() ? *found : groups.emplace_back();
    group.layers.push_back(layer);
    for (const unsigned int place : nearby)
      group.reader[place] = layer;
  }

  /// Calls `visit(entry, layer)` for the owned entries that a layer of the group reads.
  template <typename Visit>
  void for_each_entry_of(const Group &group, const Visit &visit) const {
    for (unsigned int node = 0; node < layer_of_node.size(); ++node)
      if (const auto reader = group.reader.find(layer_of_node[node]); reader != group.reader.end())
        for (unsigned int c = 0; c < 3; ++c)
          visit(3 * node + c, reader->second);
  }

  /// That format has whole vectors for each damped layer.
  void migrate_format_1(Archive &archive) {
    std::vector<std::vector<Vector<double>>> own(by_layer.size());
    std::vector<Vector<double> *> all;
    for (unsigned int l = 0; l < own.size(); ++l) {
      own[l].resize(by_layer[l].mechanisms().size());
      for (Vector<double> &memory : own[l])
        all.push_back(&memory);
    }
    archive.fields("memories", all);
    for (Group &group : groups)
      for_each_entry_of(group, [&](const unsigned int i, const unsigned int layer) {
        for (std::size_t k = 0; k < group.memories.size(); ++k)
          group.memories[k].local_element(i) = own[layer][k].local_element(i);
      });
  }

  std::vector<Relaxation> by_layer;
  MemoryForces forces;
  Vector<double> sum;
  std::vector<unsigned int> layer_of_node;
  std::deque<Group> groups;
};

} // namespace

std::unique_ptr<Part> make_nodal_relaxation(const Body &body, const Relaxations &relaxations) {
  return std::make_unique<NodalRelaxation>(body, relaxations);
}

} // namespace jiban
