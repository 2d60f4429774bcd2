#include "equations/field_set.h"

#include "operators/model_checks.h"
#include "operators/transfers.h"

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

FieldSet::FieldSet(const dealii::Triangulation<3> &mesh, const Element element,
                   const ProblemSettings &settings) {
  std::size_t size = 0;
  for (const auto &[count, degree] : settings.fields) {
    members.push_back({std::make_unique<Space>(mesh, Discretization{element, degree}, count,
                                               Constraints{{}, settings.tie_key}),
                       n_components, size});
    Member &own = members.back();
    own.in.reinit(own.space->partitioner());
    own.out.reinit(own.in);
    n_components += count;
    size += own.size();
  }
  layout = members.size() == 1
               ? members[0].space->partitioner()
               : std::make_shared<dealii::Utilities::MPI::Partitioner>(size, 0, mesh.get_communicator());
}

const Space &FieldSet::finest() const {
  return *std::max_element(members.begin(), members.end(), [](const Member &a, const Member &b) {
            return a.space->discretization().degree < b.space->discretization().degree;
          })->space;
}

void FieldSet::open(const Vector<double> &src) const {
  check_vector(src, layout);
  for (const Member &own : members) {
    std::copy_n(src.begin() + own.first_entry, own.size(), own.in.begin());
    own.in.update_ghost_values();
    own.out = 0;
  }
}

void FieldSet::close(Vector<double> &dst) const {
  for (const Member &own : members) {
    own.out.compress(dealii::VectorOperation::add);
    std::copy_n(own.out.begin(), own.size(), dst.begin() + own.first_entry);
  }
}

void FieldSet::for_each_entry(const std::function<bool(std::size_t)> &is_wanted,
                              const std::function<void(std::size_t, unsigned int, const At &)> &visit) const {
  for (const Member &own : members)
    for_each_free_node(
        *own.space, [&](const unsigned int cell, const unsigned int i, const unsigned int node) {
          std::optional<At> at;
          for (unsigned int c = 0; c < own.n_components(); ++c)
            if (const std::size_t entry = own.first_entry + std::size_t(own.n_components()) * node + c;
                is_wanted(entry)) {
              if (!at) {
                const dealii::Point<3> p = own.space->position(own.space->cells()[cell], i);
                at = At{own.space->cells()[cell]->material_id(), cell, {p[0], p[1], p[2]}};
              }
              visit(entry, own.first_component + c, *at);
            }
        });
}

unsigned int FieldSet::axis_of(const unsigned int component) const {
  return component - std::find_if(members.rbegin(), members.rend(), [&](const Member &own) {
                       return own.first_component <= component;
                     })->first_component;
}

} // namespace jiban
