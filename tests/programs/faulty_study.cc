// A site study with a part of its own that goes wrong on request, on all ranks but the first.

#include <jiban/study/simulation.h>

using namespace jiban;

namespace {

enum class Fault { in_set_up, in_step, memory, not_a_number };

class FaultyPart : public Part {
public:
  FaultyPart(const Fault fault, const bool is_struck) : fault(fault), is_struck(is_struck) {
    if (is_struck && fault == Fault::in_set_up)
      throw RunError("The part is broken.");
  }

  bool begin_step(const Step &step, Vector<double> &load) override {
    if (!is_struck || step.end_time < 0.1001)
      return true;
    if (fault == Fault::in_step)
      throw RunError("The part is broken.");
    if (fault == Fault::memory)
      throw std::bad_alloc();
    std::fill(load.begin(), load.end(), NAN);
    return true;
  }

private:
  Fault fault;
  bool is_struck;
};

} // namespace

int main(int argc, char **argv) {
  Parameters parameters;
  SiteSettings settings(parameters);
  Fault fault = Fault::in_step;
  parameters.add_choice("Test/Fault", fault, "in step",
                        {{"in set-up", Fault::in_set_up},
                         {"in step", Fault::in_step},
                         {"memory", Fault::memory},
                         {"nan", Fault::not_a_number}},
                        "What goes wrong.");
  return run_program(argc, argv, {"faulty_study", "Fails."}, parameters, [&](const Invocation &run) {
    const Site site = read_site(settings, parameters, run.communicator);
    Run results(run, settings, site, parameters);
    Simulation simulation(settings, site, run.communicator);
    simulation.add("fault", std::make_unique<FaultyPart>(
                                fault, dealii::Utilities::MPI::this_mpi_process(run.communicator) > 0));
    simulation.run(results);
  });
}
