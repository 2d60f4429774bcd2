#pragma once

#include <jiban/study/program.h>

#include <nlohmann/json.hpp>

namespace jiban {

/// Brings the `run` of a checkpoint of format 1 to the present format. Release 0.1.0 had other defaults,
/// which become values of today's parameters, listed under `inherited`.
void migrate_run(nlohmann::ordered_json &run);

/// For `--resume`: gives the parameters that the user left open the values that the latest sound checkpoint
/// in Output/Directory has inherited, and returns those. All ranks call it.
std::map<std::string, std::string> inherit_defaults(Parameters &parameters, MPI_Comm communicator);

} // namespace jiban
