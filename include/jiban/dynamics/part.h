#pragma once

#include <jiban/base/scheme.h>
#include <jiban/operators/tangent.h>

namespace jiban {

class Archive;

using State = BasicState<Vector<double>>;

/// The local nodes, ghosts too, at which something reads a State. They may repeat.
struct NodeSelection {
  std::vector<unsigned int> displacement;
  std::vector<unsigned int> rates; ///< Velocity and acceleration, for which single precision must do.
};

/// Whatever exerts forces on a body beside its own linear operator: yielding soil, a boundary, a source.
///
/// A step is tried with begin_step() and any number of add_response(), and then either committed or
/// forgotten. Only commit() may change what the part remembers, so a failed step needs no undoing.
/// The exception is add_response() in an explicit step, which cannot fail after it.
/// All ranks make the same calls, and the vectors hold no ghost values before or after them.
class Part {
public:
  virtual ~Part() = default;

  /// Forgets all history, as the body is at rest in this state. It is called when the part joins a time loop,
  /// and whenever that starts anew. The reference stays that of the latest committed state.
  virtual void start(const State & /*state*/) {}

  /// Adds the forces at the end of the step that do not depend on the body's motion. Returns false, on
  /// all ranks, to ask for a shorter step.
  virtual bool begin_step(const Step & /*step*/, Vector<double> & /*load*/) { return true; }

  /// Whether add_response() does anything.
  virtual bool responds() const { return false; }

  /// Adds the forces if the step ended at this displacement. The last call of a step that succeeds has
  /// the displacement that is committed.
  virtual void add_response(const Vector<double> & /*displacement*/, Vector<double> & /*force*/) {}

  /// A response that is stiffer than the body and its inertia converges only if the solver knows its tangent;
  /// see make_solver(). Null for any other.
  virtual Tangent *tangent() { return nullptr; }

  /// Adds the weight of what it stands for, for the static stage.
  virtual void add_weight(Vector<double> & /*load*/) const {}

  /// How many times stiffer than its operator the part makes the body at most. Explicit steps allow for that.
  virtual double stiffening() const { return 1; }

  /// Whether its response in explicit steps also holds the elastic forces of a material, which saves a pass
  /// over those cells.
  virtual bool gives_whole_stress(unsigned int /*material*/) const { return false; }

  virtual void commit(const State & /*state*/) {}

  /// Stores what commit() has left in a checkpoint, or takes it from one. Without this, a part that remembers
  /// anything starts anew when a run resumes.
  virtual void serialize(Archive & /*archive*/) {}
};

} // namespace jiban
