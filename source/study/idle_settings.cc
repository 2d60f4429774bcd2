#include "study/idle_settings.h"

namespace jiban {

void warn_of_idle_settings(const SiteSettings &settings, const Site &site, Warnings &warnings) {
  const auto idle = [&](const bool is_idle, const char *text) {
    if (is_idle)
      warnings.emplace_back(text);
  };
  const auto &[method, cycle, coarse, direct, selective, fp21_vectors, fp16_messages] = settings.solver;
  const bool cycles = method == Method::automatic || method == Method::multigrid,
             has_levels = cycles || method == Method::inner_cg;
  const bool factorises = method == Method::direct || (has_levels && coarse == CoarseSolver::direct);
  idle(site.integrator == Integrator::explicit_steps && settings.chooses_a_solver(),
       "The settings of the implicit solver have no effect, as the steps are explicit.");
  idle(site.has_column_solver && (settings.element || settings.degree || settings.integrator ||
                                  settings.base_margin > 0. || settings.snapshot_every > 0. ||
                                  !settings.stress_layers.empty() || settings.device.device != Device::cpu),
       "The element, the integrator, the device, a base margin, snapshots and stress layers have no effect, "
       "as equivalent linear soil and random profiles take the 1D solver.");
  idle(settings.station && settings.motion.kind != MotionKind::surface,
       "Input motion/Station has no effect unless Kind is surface.");
  idle(settings.variation.profiles == 0 &&
           (settings.variation.seed != 0 || settings.variation.vs_sigma != Variation().vs_sigma),
       "Variation/Seed and Vs sigma have no effect without Profiles.");
  const bool on_cpu = settings.device.device == Device::cpu;
  idle(on_cpu && settings.device.fp16_arithmetic == true, "Solver/FP16 arithmetic has no effect on the cpu.");
  idle(!cycles && cycle != Cycle::automatic, "Solver/Cycle has no effect with this Solver/Method.");
  idle(!has_levels && (coarse != CoarseSolver::automatic || settings.hexahedral_coarse_levels),
       "Solver/Coarse solver and Coarse levels have no effect with this Solver/Method.");
  idle(selective == true && (!cycles || cycle == Cycle::multiplicative || coarse != CoarseSolver::automatic),
       "Solver/Selective multigrid has no effect: it needs an additive cycle and the automatic coarse "
       "solver.");
  idle(!has_levels && on_cpu && (fp21_vectors == true || fp16_messages == true),
       "Solver/FP21 vectors and FP16 messages have no effect with this Solver/Method.");
  idle(fp21_vectors == true && cycles && cycle == Cycle::multiplicative,
       "Solver/FP21 vectors has no effect in a multiplicative cycle.");
  idle(fp16_messages == true && site.ground.plan->discretization.element != Element::tetrahedron,
       "Solver/FP16 messages shortens no message on hexahedra, and only costs iterations.");
  idle(!factorises && (direct.low_rank_threshold > 0 || !direct.out_of_core_directory.empty()),
       "The direct solver's settings have no effect, as neither Solver/Method nor Coarse solver is direct.");
  idle(direct.low_rank_threshold == 0 &&
           (direct.compress_before_solve || direct.compress_contribution_blocks),
       "Nothing is compressed while Solver/Low-rank threshold is 0.");

  const auto [east, north] = site.frame.size;
  idle(east == 0 && north == 0 && (settings.sides == Sides::absorbing || settings.sides == Sides::free),
       "Ground/Sides has no effect: a column has none.");
  idle((east == 0 || north == 0) &&
           site.ground.plan->discretization.element == Element::discontinuous_hexahedron,
       "In a column or a section, discontinuous hexahedra are tied into continuous ones.");
  idle(settings.damping.model == DampingModel::rayleigh &&
           settings.damping.reference_frequency != Damping().reference_frequency,
       "Damping/Reference frequency has no effect with Rayleigh damping.");
  idle(!settings.mesh_file.empty() && settings.cell_size,
       "Discretization/Cell size has no effect on a mesh file.");
  idle(settings.base_margin > 0. && site.ground.base_margin == site.ground.plan->padding[2],
       "Ground/Base margin has no effect with a rigid base or a mesh file.");
  idle(settings.absorbing_layers.value_or(Absorbing::none) != Absorbing::none &&
           !site.ground.plan->is_padded(),
       "Ground/Absorbing layers has no effect: the model is a column, or has no such absorbing face.");
  idle(settings.end_time && settings.run_out_time > 0.,
       "Discretization/Run-out time has no effect with an End time.");
  const MotionSettings &motion = settings.motion;
  idle(!site.excitation.motion_kind &&
           (motion.scale != 1 || motion.azimuth != 0 || motion.correct_baseline || motion.band_pass),
       "Input motion/Scale, Azimuth, Baseline correction and Band pass have no effect without a record.");
}

} // namespace jiban
