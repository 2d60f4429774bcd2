#pragma once

#include <jiban/dynamics/part.h>

namespace jiban {

/// A part that meets the body only in the values of a Restriction, as sides, sources and buildings do. The
/// body's vectors may then lie anywhere, such as on a GPU. Forces arrive as zeros, one for each row.
class Attachment : public Part {
public:
  using Values = Restriction::Values;

  /// It may change only before start().
  const Restriction &restriction() const { return link; }

  /// As Part::begin_step().
  virtual bool find_loads(const Step & /*step*/, Values & /*forces*/) { return true; }

  /// As Part::add_response().
  virtual void find_response(const Values & /*displacements*/, Values & /*forces*/) {}

  /// Whether it follows the body without responding. Then find_response() is called once, before accept().
  virtual bool follows() const { return false; }

  /// As Part::commit().
  virtual void accept() {}

  bool begin_step(const Step &step, Vector<double> &load) final {
    forces.assign(link.n_rows, 0);
    if (!find_loads(step, forces))
      return false;
    link.scatter(forces, load);
    return true;
  }

  void add_response(const Vector<double> &displacement, Vector<double> &force) final {
    if (responds())
      link.scatter(respond_to(displacement), force);
  }

  void commit(const State &state) final {
    if (follows())
      respond_to(state.displacement);
    accept();
  }

protected:
  Restriction link;

private:
  const Values &respond_to(const Vector<double> &displacement) {
    link.gather(displacement, displacements);
    forces.assign(link.n_rows, 0);
    find_response(displacements, forces);
    return forces;
  }

  Values displacements, forces;
};

} // namespace jiban
