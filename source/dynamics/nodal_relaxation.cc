#include "dynamics/nodal_relaxation.h"

#include "parallel/vector_operations.h"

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
      : relaxations(relaxations), by_layer(this->relaxations.by_material), sum(body.space().partitioner()),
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
      group.matrix = body.make_operator(*law, [&](const auto &cell) {
        return std::count(group.layers.begin(), group.layers.end(), cell->material_id()) > 0;
      });
      group.memories.assign(by_layer[group.layers[0]].n_mechanisms(), sum);
    }
  }

  void start(const State &state) override {
    committed = &state;
    step_size = relaxations.usual_step;
    forces.reinit(0);
    for (Group &group : groups)
      for (Vector<double> &memory : group.memories)
        set_zero(memory);
  }

  bool begin_step(const Step &step, Vector<double> &load) override {
    if (const double before = std::exchange(step_size, step.scheme.step_size());
        before != step_size || forces.size() == 0)
      update_memories([&](const Relaxation &own) { return own.conversion(before, step_size); });
    add(load, 1, forces);
    return true;
  }

  bool responds() const override { return relaxations.falls_short(step_size); }

  void add_response(const Vector<double> &displacement, Vector<double> &force) override {
    if (responds())
      add_forces(force, [&](Group &, const unsigned int layer) {
        return [&, share = by_layer[layer].shortfall(step_size).shear](const unsigned int i) {
          return share * displacement.local_element(i);
        };
      });
  }

  void commit(const State &) override {
    update_memories([&](const Relaxation &own) { return own.mechanisms(step_size); });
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
    relaxations.serialize_step(archive, step_size);
    if (archive.is_loading())
      forces.reinit(0);
  }

private:
  struct Group {
    std::vector<unsigned int> layers;
    std::map<unsigned int, unsigned int>
        reader; ///< By the layer of a node: a layer of the group that reads it.
    std::unique_ptr<Operator<double>> matrix;
    std::vector<Vector<double>> memories;
  };

  void join_a_group(const unsigned int layer, const std::set<unsigned int> &nearby) {
    const auto has_room = [&](const Group &group) {
      return std::all_of(nearby.begin(), nearby.end(), [&](const unsigned int place) {
        const auto other = group.reader.find(place);
        return other == group.reader.end() ||
               by_layer[other->second].shear.weights == by_layer[layer].shear.weights;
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

  /// Adds the layers' stiffness matrices times displacements, which `of_layer(group, layer)` gives by entry.
  template <typename OfLayer>
  void add_forces(Vector<double> &result, const OfLayer &of_layer) {
    for (Group &group : groups) {
      std::map<unsigned int, decltype(of_layer(group, 0))> displacements;
      for (const unsigned int layer : group.layers)
        displacements.emplace(layer, of_layer(group, layer));
      set_zero(sum);
      for_each_entry_of(group, [&](const unsigned int i, const unsigned int layer) {
        sum.local_element(i) = displacements.at(layer)(i);
      });
      group.matrix->add_product({0, 0, 1}, result, sum);
    }
  }

  void update_memories(const std::function<std::vector<Mechanism>(const Relaxation &)> &mechanisms) {
    forces.reinit(sum);
    add_forces(forces, [&](Group &group, const unsigned int layer) {
      return [&, list = mechanisms(by_layer[layer])](const unsigned int i) {
        double total = 0;
        for (std::size_t k = 0; k < list.size(); ++k) {
          double &memory = group.memories[k].local_element(i);
          total += memory = list[k].decay * memory + list[k].gain * committed->displacement.local_element(i);
        }
        return total;
      };
    });
  }

  /// That format has whole vectors for each damped layer.
  void migrate_format_1(Archive &archive) {
    std::vector<std::vector<Vector<double>>> own(by_layer.size());
    std::vector<Vector<double> *> all;
    for (unsigned int l = 0; l < own.size(); ++l) {
      own[l].resize(by_layer[l].n_mechanisms());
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

  Relaxations relaxations;
  const std::vector<Relaxation> &by_layer;
  std::shared_ptr<const Law> law = make_elastic_law(relaxations.materials);
  const State *committed = nullptr;
  double step_size = 0;  ///< The memories are for a next step of this size.
  Vector<double> forces; ///< Theirs; empty until the first step.
  Vector<double> sum;
  std::vector<unsigned int> layer_of_node;
  std::deque<Group> groups;
};

} // namespace

std::unique_ptr<Part> make_nodal_relaxation(const Body &body, const Relaxations &relaxations) {
  return std::make_unique<NodalRelaxation>(body, relaxations);
}

} // namespace jiban
