#include "harness/data/own/class_names.h"

#include "harness/data/own/names.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// Equal for labels that differ only in case or in their spaces. Single letters are left alone, since a and A are two
/// classes of handwriting.
std::string without_spelling(std::string label) {
  if (label.size() == 1) return label;
  for (size_t at = 0; (at = label.find("\u00a0")) != std::string::npos;) label.replace(at, 2, " ");
  std::vector<std::string> words = split(to_lower(label), ' ');
  std::erase(words, "");
  return join(words, " ");
}

/// Whether it is a list of other labels.
bool is_list(const std::string& label, char separator, const std::set<std::string>& labels) {
  const std::vector<std::string> parts = split(label, separator);
  return parts.size() > 1 &&
         std::ranges::all_of(parts, [&](const std::string& part) { return labels.contains(std::string(trim(part))); });
}

}  // namespace

void require_plain_labels(const std::set<std::string>& labels, const std::string& where) {
  std::map<std::string, std::string> spelled;
  for (const std::string& label : labels) {
    const auto [other, is_new] = spelled.emplace(without_spelling(label), label);
    if (!is_new) {
      refuse(
          "{} has the labels \"{}\" and \"{}\". Spell them alike if they are one class, and else give one another name",
          where, other->second, label);
    }
  }
  for (const char separator : {' ', '|', ';', ','}) {
    std::vector<std::string> lists;
    for (const std::string& label : labels) {
      if (is_list(label, separator, labels)) lists.push_back('"' + label + '"');
    }
    // One class may well be "orange juice", beside "orange" and "juice".
    if (lists.size() < (separator == ' ' ? 2 : 1)) continue;
    refuse(
        "{} has cells with several labels, such as {}, but a picture has one class. Leave those rows out, or give each "
        "combination a name of its own",
        where, join_some(lists, 2));
  }
}

std::vector<std::string> settle_classes(PictureTable& table) {
  std::map<int64_t, std::string> shortest;
  for (const PictureRow& row : table.rows) {
    const auto number = to_whole_number(row.label);
    if (!number) continue;
    std::string& known = shortest.emplace(*number, row.label).first->second;
    if (row.label.size() < known.size()) known = row.label;
  }
  std::set<std::string> learned;
  for (PictureRow& row : table.rows) {
    if (const auto number = to_whole_number(row.label)) row.label = shortest[*number];
    if (row.split == Split::kTrain) learned.insert(row.label);
  }
  std::vector<std::string> names(learned.begin(), learned.end());
  if (std::ranges::all_of(names, [](const std::string& name) { return to_whole_number(name).has_value(); }))
    std::ranges::sort(names, {}, to_whole_number);

  const std::string& training = table.sources[Split::kTrain];
  for (const PictureRow& row : table.rows) {
    if (row.split == Split::kUnlabeled || learned.contains(row.label)) continue;
    const std::string& source = table.sources[row.split];
    refuse("{} has the class \"{}\"{}, which {} lacks.{}", source, row.label,
           source == training ? fmt::format(" in its {} split", name_of(row.split)) : "",
           source == training ? "its training split" : training, suggestion(row.label, names));
  }
  if (names.size() < 2) {
    refuse("{} has only one class, \"{}\", and there must be at least two{}", training, names.front(),
           table.files_read.empty() ? ". If that folder holds the classes, point data.path at it" : "");
  }
  return names;
}

}  // namespace nomp::detail
