#include "harness/data/own/names.h"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <set>

#include "harness/io/readable_name.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

std::optional<Split> split_of_word(std::string_view word) {
  static const std::map<std::string_view, Split> kWords{
      {"train", Split::kTrain},           {"training", Split::kTrain},      {"trainset", Split::kTrain},
      {"trainval", Split::kTrain},        {"val", Split::kValidation},      {"valid", Split::kValidation},
      {"validation", Split::kValidation}, {"validate", Split::kValidation}, {"valset", Split::kValidation},
      {"dev", Split::kValidation},        {"test", Split::kTest},           {"testing", Split::kTest},
      {"testset", Split::kTest},          {"unlabeled", Split::kUnlabeled}, {"unlabelled", Split::kUnlabeled}};
  const auto found = kWords.find(word);
  return found == kWords.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = ' ';
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter >= 0x80; };
  for (const unsigned char letter : name) {
    if (is_in_word(letter)) {
      if (!is_in_word(last) || (std::isdigit(letter) != 0) != (std::isdigit(last) != 0) ||
          (std::isupper(letter) != 0 && std::islower(last) != 0))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    last = letter;
  }
  return words;
}

std::optional<Split> split_in_name(std::string_view name) {
  std::set<Split> mentioned;
  for (const std::string& word : words_of(name)) {
    if (const auto split = split_of_word(word)) mentioned.insert(*split);
  }
  return mentioned.size() == 1 ? std::optional(*mentioned.begin()) : std::nullopt;
}

bool is_name_of_split(std::string_view name) { return split_of_word(to_lower(name)).has_value(); }

std::optional<Split> role_of(std::string_view name, const OwnLocation& given) {
  const BySplit<std::string_view> named{{given.train, given.validation, given.test}};
  for (const Split split : kSplits) {
    if (!named[split].empty() && to_lower(named[split]) == to_lower(name)) return split;
  }
  const std::optional<Split> split = split_in_name(name);
  return split && named[*split].empty() ? split : std::nullopt;
}

std::optional<int64_t> to_whole_number(std::string_view text) {
  const auto parse = [&](auto& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end();
  };
  if (int64_t whole = 0; parse(whole)) return whole;
  // Beyond this, a double may stand for several whole numbers. Without a point, 12e3 is more likely a name.
  constexpr double kExact = 9e15;
  double number = 0;
  const bool is_whole = text.find_first_of(".+") != std::string_view::npos && parse(number) &&
                        number == std::floor(number) && std::abs(number) < kExact;
  return is_whole ? std::optional(static_cast<int64_t>(number)) : std::nullopt;
}

std::string shown(const fs::path& path) { return readable_name(path.string()); }

std::string list_some(const std::vector<std::string>& lines, size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(most, lines.size()); ++i) text += "\n  " + lines[i];
  return lines.size() > most ? fmt::format("{}\n  and {} more", text, lines.size() - most) : text;
}

std::string join_some(std::vector<std::string> names, size_t most) {
  const size_t all = names.size();
  names.resize(std::min(all, most));
  return all > most ? fmt::format("{} and {} more", join(names), all - most) : join(names);
}

}  // namespace nomp::detail
