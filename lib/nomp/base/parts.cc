#include "nomp/base/parts.h"

#include <algorithm>
#include <cmath>

namespace nomp::detail {

PartWriter& PartWriter::count(uint64_t value) {
  bytes_.put(value);
  return *this;
}

PartWriter& PartWriter::number(double value) { return count(std::bit_cast<uint64_t>(value)); }

PartWriter& PartWriter::text(std::string_view value) {
  bytes_.put_text(value);
  return *this;
}

PartWriter& PartWriter::fields(const Settings& named) {
  count(named.values().size());
  for (const auto& [name, held] : named.values()) {
    text(name).count(held.index());
    if (const auto* is_set = std::get_if<bool>(&held)) flag(*is_set);
    if (const auto* whole = std::get_if<int64_t>(&held)) bytes_.put(*whole);
    if (const auto* real = std::get_if<double>(&held)) number(*real);
    if (const auto* word = std::get_if<std::string>(&held)) text(*word);
    if (const auto* list = std::get_if<std::vector<double>>(&held)) array(*list);
  }
  return *this;
}

size_t PartReader::count(std::string_view what, size_t low, size_t high) {
  return within<size_t>(what, bytes_.get<uint64_t>(), low, high);
}

double PartReader::number(std::string_view what, double low, double high) {
  return within(what, bytes_.get<double>(), low, high);
}

std::string PartReader::name(std::string_view what) {
  constexpr size_t kMostLetters = 100;
  const std::string_view text = bytes_.get_text();
  if (text.size() > kMostLetters ||
      !std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; }))
    fail("the name of {} is not a word", what);
  return std::string(text);
}

Settings PartReader::fields() {
  Settings named;
  for (size_t left = items("the number of options", 0); left > 0; --left) {
    const std::string key = name("an option");
    const size_t type = count("the type of an option", 0, std::variant_size_v<Value> - 1);
    if (type == 0) named.set(key, flag());
    if (type == 1) named.set(key, bytes_.get<int64_t>());
    if (type == 2) named.set(key, bytes_.get<double>());
    if (type == 3) named.set(key, std::string(bytes_.get_text()));
    if (type == 4) named.set(key, bytes_.get_vector<double>());
  }
  return named;
}

std::vector<float> PartReader::floats(std::string_view what, size_t rows, size_t cols, float largest) {
  std::vector<float> values = array<float>(what, rows, cols);
  const auto bad = std::ranges::find_if(values, [&](float value) { return !(std::abs(value) <= largest); });
  if (bad != values.end()) fail("{} hold {}, but must lie within ±{}", what, *bad, largest);
  return values;
}

Matrix PartReader::matrix(std::string_view what, size_t rows, size_t cols, float largest) {
  const std::vector<float> values = floats(what, rows, cols, largest);
  Matrix matrix(rows, cols);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

}  // namespace nomp::detail
