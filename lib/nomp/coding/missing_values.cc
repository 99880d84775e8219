#include "nomp/coding/missing_values.h"

#include <map>
#include <numeric>

#include "nomp/base/check.h"
#include "nomp/base/device.h"
#include "nomp/base/parallel.h"

namespace nomp::detail {
namespace {

using Places = std::vector<size_t>;

Matrix pick(MatrixView from, const Places& rows, const Places& columns) {
  Matrix picked(rows.size(), columns.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto row = from.row(rows[i]);
    for (size_t j = 0; j < columns.size(); ++j) picked(i, j) = row[columns[j]];
  }
  return picked;
}

std::vector<Places> rows_by_mask(MatrixView missing) {
  std::map<std::vector<bool>, size_t> numbers;
  std::vector<Places> groups;
  for (size_t row = 0; row < missing.rows(); ++row) {
    const auto [entry, is_new] = numbers.try_emplace({missing.row(row).begin(), missing.row(row).end()}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(row);
  }
  return groups;
}

}  // namespace

void require_mask_shape(std::string_view what, size_t rows, size_t cols, size_t signals, size_t signal_size) {
  if (rows != signals || cols != signal_size)
    refuse("{} is {} × {}, but must be {} × {} like the signals", what, rows, cols, signals, signal_size);
}

Matrix without_missing(MatrixView signals, MatrixView missing, std::string_view what, size_t first_row) {
  require_mask_shape(what, missing.rows(), missing.cols(), signals.rows(), signals.cols());
  Matrix known(signals.rows(), signals.cols());
  for (size_t i = 0; i < known.values().size(); ++i) {
    const float flag = missing.values()[i];
    if (flag != 0 && flag != 1) {
      refuse("{}: row {}, column {} (counted from 0) is {}, but must be 1 where a value is missing and else 0", what,
             first_row + (i / known.cols()), i % known.cols(), flag);
    }
    if (flag == 0) known.values()[i] = signals.values()[i];
  }
  return known;
}

SparseMatrix encode_known(const Dictionary& dictionary, const EncoderMethod& method, MatrixView signals,
                          MatrixView missing, std::atomic<size_t>& unconverged) {
  const std::vector<Places> groups = rows_by_mask(missing);
  Places atoms(dictionary.size());
  std::iota(atoms.begin(), atoms.end(), 0);
  std::vector<SparseMatrix> parts(groups.size());
  parallel_for(groups.size(), [&](size_t group) {
    Places known;
    const auto mask = missing.row(groups[group].front());
    for (size_t column = 0; column < mask.size(); ++column) {
      if (mask[column] == 0) known.push_back(column);
    }
    if (known.empty()) {
      parts[group].starts.resize(groups[group].size() + 1);
      return;
    }
    const Dictionary cut(Vectors(pick(dictionary.atoms().dense(), atoms, known)), dictionary.gains());
    // Each mask has a dictionary of its own, and too few signals to pay for taking that to a device.
    const auto encoder = computed_on(nullptr, [&] { return method.prepare(cut); });
    parts[group] = encode_all(cut, *encoder, pick(signals, groups[group], known));
    unconverged += encoder->unconverged();
  });

  std::vector<SparseRow> rows(signals.rows());
  for (size_t group = 0; group < groups.size(); ++group) {
    for (size_t i = 0; i < groups[group].size(); ++i) rows[groups[group][i]] = parts[group].row(i);
  }
  SparseMatrix codes{.cols = dictionary.size()};
  for (const SparseRow row : rows) codes.append(row);
  return codes;
}

}  // namespace nomp::detail
