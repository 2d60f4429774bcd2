#include "race.h"

#include <jiban/operators/fields.h>
#include <jiban/study/summary.h>

#include <boost/format.hpp>

namespace jiban {

template <typename Number>
void Race::add(const std::string &name, const Space &space, const Partitioner &layout, const double bytes,
               Product<Number> product, const unsigned int n_vectors) {
  const Vector<double> values = interpolate(space, [](const dealii::Point<3> &p) {
    return dealii::Point<3>(std::sin(p[1] + p[2]), std::cos(p[0] * p[2]), std::sin(p[0] - p[1]));
  });
  const auto src = std::make_shared<Vector<Number>>(layout), dst = std::make_shared<Vector<Number>>(layout);
  std::copy(values.begin(), values.end(), src->begin());
  const auto result = [dst, &space] {
    Vector<double> widened(space.partitioner());
    std::copy(dst->begin(), dst->end(), widened.begin());
    return widened;
  };
  contenders.push_back({name + (sizeof(Number) == 4 ? ", float" : ", double"),
                        &space,
                        dealii::Utilities::MPI::sum(bytes, space.communicator()),
                        n_vectors,
                        [src, dst, product = std::move(product)] { product(*dst, *src); },
                        result,
                        {}});
}

template void Race::add(const std::string &, const Space &, const Partitioner &, double, Product<float>,
                        unsigned int);
template void Race::add(const std::string &, const Space &, const Partitioner &, double, Product<double>,
                        unsigned int);

void Race::add(const std::string &name, const Body &body, const Weights &weights) {
  const Operator<double> &exact = body.fine_operator();
  add<double>(name, body.space(), exact.partitioner(), exact.memory_consumption(),
              [&exact, weights](auto &dst, const auto &src) { exact.vmult(weights, dst, src); });
  const std::shared_ptr<const Operator<float>> single = body.make_level(0);
  add<float>(name, body.space(), single->partitioner(), single->memory_consumption(),
             [single, weights](auto &dst, const auto &src) { single->vmult(weights, dst, src); });
}

std::vector<double> Race::run(const Invocation &invocation) {
  constexpr unsigned int rounds = 21;
  for (unsigned int round = 0; round < rounds; ++round)
    for (Contender &contender : contenders) {
      const Stopwatch clock;
      contender.multiply();
      contender.seconds.push_back(dealii::Utilities::MPI::max(clock.elapsed(), invocation.communicator));
    }

  invocation.log << boost::format("  %-42s %14s %11s %10s %11s\n") % "" % "million DoF/s" % "over first" %
                        "bytes/DoF" % "difference";
  const Vector<double> reference = contenders.front().result();
  std::vector<double> speeds;
  for (Contender &contender : contenders) {
    std::sort(contender.seconds.begin(), contender.seconds.end());
    const double n_unknowns = contender.space->dof_handler().n_dofs(),
                 speed = contender.n_vectors * n_unknowns / contender.seconds[rounds / 2];
    speeds.push_back(speed);
    invocation.log << boost::format("  %-42s %14.1f %11.1f %10.1f") % contender.name % (1e-6 * speed) %
                          (speed / speeds[0]) % (contender.bytes / n_unknowns);
    if (contender.space == contenders.front().space) {
      Vector<double> difference = contender.result();
      difference -= reference;
      invocation.log << boost::format(" %11.1e") % (difference.l2_norm() / reference.l2_norm());
    }
    invocation.log << std::endl;
  }
  return speeds;
}

} // namespace jiban
