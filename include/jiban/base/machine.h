#pragma once

#include <string>

namespace jiban {

/// The machine's bytes of memory, or the fewer that a container or a batch job allows.
double usable_memory();

/// How many cores' worth of time a container or a batch job allows. Infinite if there is no limit.
double core_quota();

/// The vector instructions that the kernels use, and how many floats they take at once.
const char *instruction_set();
unsigned int simd_lanes();

/// How many threads of this process share the work on tetrahedra and on vectors. It is one at first, and
/// run_program() sets it from Solver/Threads. They call the const members of any law at once.
unsigned int thread_count();

void set_thread_count(unsigned int count);

/// Such as "1.5 GB".
std::string memory_text(double bytes);

} // namespace jiban
