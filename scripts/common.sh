# Shared by the scripts that build, which source it.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build
programs=(ground_amplification city_response crustal_deformation discretization_comparison inspect_motion)

# Installs the package groups given. Under sudo, the rest of the script then runs as the user who called
# it, because a build/ or output/ that belongs to root would break that user's later commands.
install_packages() {
  "$root/scripts/install_packages" "$@"
  as_user=()
  if ((EUID == 0)) && [[ ${SUDO_UID:-0} != 0 && -z $(find "$root" "$build" "$root/output" -maxdepth 0 \
    ! -uid "$SUDO_UID" -print 2>/dev/null) ]]; then
    as_user=(sudo --set-home --user "#$SUDO_UID" "--preserve-env=DEAL_II_DIR,CC,CXX" --)
  fi
}

# One compiler for each core, as far as memory allows.
count_jobs() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]]; then
    echo "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  local kib_per_job=1500000 jobs kib file limit
  jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  kib=$(awk '/^MemAvailable:/ {print $2}' /proc/meminfo 2>/dev/null || true)
  kib=${kib:-$((jobs * kib_per_job))}
  # A container sees all of its host's memory, and may use only a part.
  for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    limit=$(cat "$file" 2>/dev/null || true)
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then
      kib=$((limit / 1024))
    fi
  done
  if ((kib / kib_per_job < jobs)); then
    jobs=$((kib / kib_per_job))
  fi
  echo $((jobs > 0 ? jobs : 1))
}

# Configures build/ with the arguments given, and then those in JIBAN_CMAKE_ARGS.
configure() {
  local extra generator=()
  read -ra extra <<<"${JIBAN_CMAKE_ARGS:-}"
  # CMake refuses to change the generator of a folder that is already configured.
  if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    generator=(-G Ninja)
  fi
  "${as_user[@]}" cmake -S "$root" -B "$build" "${generator[@]}" -DCMAKE_BUILD_TYPE=Release "$@" "${extra[@]}"
}

compile() {
  "${as_user[@]}" cmake --build "$build" --parallel "$(count_jobs)" "$@"
}
