// Solved through its dual, which has a constraint for each dimension instead of two for each signal:
//
//     max t  subject to  Yu = t r  and  −1 ≤ u ≤ 1.
//
// w is the multipliers of the equations.
#include <ClpSimplex.hpp>

#include "solvers/solvers.h"

namespace nomp::detail {

SparsestRow sparsest_row(std::span<const double> signals, std::span<const double> r) {
  // The simplex method takes a few steps for each dimension. The cap keeps a degenerate program from stalling.
  constexpr int kMostStepsForEach = 50;
  const size_t dimension = r.size();
  const size_t count = signals.size() / dimension;

  std::vector<double> values(signals.begin(), signals.end());
  for (const double value : r) values.push_back(-value);
  std::vector<int> rows(values.size());
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<int>(i % dimension);
  std::vector<CoinBigIndex> starts(count + 2);
  for (size_t i = 0; i < starts.size(); ++i) starts[i] = static_cast<CoinBigIndex>(i * dimension);
  std::vector<double> lower(count + 1, -1);
  std::vector<double> upper(count + 1, 1);
  std::vector<double> costs(count + 1);
  lower.back() = -COIN_DBL_MAX;
  upper.back() = COIN_DBL_MAX;
  costs.back() = -1;
  const std::vector<double> zeros(dimension);

  // A model carries its basis and its random numbers from one solve to the next, so each program gets its own.
  ClpSimplex model;
  model.setLogLevel(0);
  model.loadProblem(static_cast<int>(count + 1), static_cast<int>(dimension), starts.data(), rows.data(), values.data(),
                    lower.data(), upper.data(), costs.data(), zeros.data(), zeros.data());
  model.scaling(0);
  model.setMaximumIterations(kMostStepsForEach * (static_cast<int>(dimension) + 10));
  model.dual();
  return {{model.dualRowSolution(), model.dualRowSolution() + dimension}, model.isProvenOptimal()};
}

}  // namespace nomp::detail
