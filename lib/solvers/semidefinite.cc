// The header gives C linkage to only some of its functions.
extern "C" {
#include <dsdp5.h>
}

#include <memory>
#include <mutex>
#include <string>

#include "nomp/error.h"
#include "solvers/solvers.h"

// Which cblas.h is OpenBLAS's differs between systems.
extern "C" int openblas_get_num_threads();
extern "C" void openblas_set_num_threads(int count);

namespace nomp::detail {
namespace {

constexpr double kGap = 1e-4;

void check(int status) {
  if (status != 0) throw Error("the semidefinite solver DSDP failed with status " + std::to_string(status));
}

int stop_if_set(DSDP running, void* flag) {
  const auto* stop = static_cast<const std::atomic<bool>*>(flag);
  return stop != nullptr && *stop ? DSDPSetConvergenceFlag(running, DSDP_USER_TERMINATION) : 0;
}

}  // namespace

SemidefiniteBound solve_semidefinite(std::span<SemidefiniteVariable* const> variables, const PackedMatrix& constant,
                                     int side, const std::atomic<bool>* stop) {
  // DSDP has global state, and OpenBLAS rounds differently on several threads.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const std::shared_ptr<void> restore(
      nullptr, [before = openblas_get_num_threads()](void*) { openblas_set_num_threads(before); });
  openblas_set_num_threads(1);

  const auto count = static_cast<int>(variables.size());
  DSDP solver = nullptr;
  check(DSDPCreate(count, &solver));
  const std::unique_ptr<DSDP_C, int (*)(DSDP)> owner(solver, DSDPDestroy);
  SDPCone cone = nullptr;
  check(DSDPCreateSDPCone(solver, 1, &cone));
  const auto set_matrix = [&](int number, double sign, const PackedMatrix& matrix) {
    check(SDPConeSetASparseVecMat(cone, 0, number, side, sign, 0, matrix.places.data(), matrix.values.data(),
                                  static_cast<int>(matrix.places.size())));
  };
  set_matrix(0, 1, constant);
  for (int number = 1; const SemidefiniteVariable* variable : variables) {
    set_matrix(number, -1, variable->entries);
    check(DSDPSetDualObjective(solver, number, variable->gain));
    check(DSDPSetY0(solver, number++, variable->value));
  }
  check(DSDPSetR0(solver, 0));
  check(DSDPSetGapTolerance(solver, kGap));
  check(DSDPSetMonitor(solver, stop_if_set, const_cast<std::atomic<bool>*>(stop)));
  check(DSDPSetup(solver));
  check(DSDPSolve(solver));

  std::vector<double> values(variables.size());
  check(DSDPGetY(solver, values.data(), count));
  for (size_t i = 0; i < values.size(); ++i) variables[i]->value = values[i];
  SemidefiniteBound bound;
  DSDPTerminationReason reason{};
  check(DSDPStopReason(solver, &reason));
  check(DSDPGetPPObjective(solver, &bound.objective));
  bound.converged = reason == DSDP_CONVERGED;
  return bound;
}

}  // namespace nomp::detail
