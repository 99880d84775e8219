#include "harness/data/own/attachments.h"

#include <map>
#include <mutex>

#include "harness/data/own/path_list.h"
#include "harness/data/own/sheet.h"
#include "nomp/base/check.h"
#include "nomp/base/machine.h"

namespace nomp::detail {
namespace {

constexpr std::string_view kLocation = "file.";

/// All by fingerprint. Two callers may bring equal arrays.
std::mutex mutex;
std::map<std::string, fs::path> attached_files;
template <class Content>
std::multimap<std::string, std::weak_ptr<const Content>> in_memory;

template <class Content>
std::shared_ptr<const Content> keep(const std::string& fingerprint, Content content) {
  auto held = std::make_shared<const Content>(std::move(content));
  const std::lock_guard lock(mutex);
  std::erase_if(in_memory<Content>, [](const auto& entry) { return entry.second.expired(); });
  in_memory<Content>.emplace(fingerprint, held);
  return held;
}

template <class Content>
std::shared_ptr<const Content> find(const std::string& fingerprint) {
  const std::lock_guard lock(mutex);
  for (auto [entry, end] = in_memory<Content>.equal_range(fingerprint); entry != end; ++entry) {
    if (auto held = entry->second.lock()) return held;
  }
  return nullptr;
}

std::optional<fs::path> find_file(const std::string& fingerprint) {
  const std::lock_guard lock(mutex);
  return attached_files.contains(fingerprint) ? std::optional(attached_files.at(fingerprint)) : std::nullopt;
}

NpyReader open_array(const fs::path& path) {
  return is_named_like_table(path) ? read_path_list(path) : NpyReader(path);
}

}  // namespace

Attached Attached::of_file(const fs::path& path) {
  Attached attached{path.string(), open_array(path).fingerprint()};
  attach_files(Settings().set(std::string(kLocation) + attached.fingerprint, fs::absolute(path).string()));
  return attached;
}

std::optional<Attached> Attached::of_token(const std::string& text) {
  const size_t at = text.rfind('@');
  if (at == std::string::npos) return std::nullopt;
  Attached attached{text.substr(0, at), text.substr(at + 1)};
  return attached.function() || find<NpyReader>(attached.fingerprint) ? std::optional(attached) : std::nullopt;
}

void Attached::fields(Fields& visit, const std::string& key, const std::string& name_key, std::string_view help) {
  if (visit.reads()) visit(name_key, name, any(), help, "none");
  if (!visit.describes()) visit(key + "_fingerprint", fingerprint);
}

NpyReader Attached::array() const {
  if (const auto held = find<NpyReader>(fingerprint)) return *held;
  const std::optional<fs::path> path = find_file(fingerprint);
  if (!path) refuse("no array has been given: name its .npy file in a spec");
  NpyReader file = open_array(*path);
  if (file.fingerprint() != fingerprint)
    fail("{} has changed since this work was planned: run it again", path->filename().string());
  return file;
}

std::shared_ptr<const CodingFunction> Attached::function() const { return find<CodingFunction>(fingerprint); }

Attachment::Attachment(const NpyReader& array) {
  NpyReader copy = array.copy();
  attached_ = {copy.name(), copy.fingerprint()};
  content_ = keep(attached_.fingerprint, std::move(copy));
}

Attachment::Attachment(std::string name, CodingFunction function)
    : attached_{std::move(name), unique_name()}, content_(keep(attached_.fingerprint, std::move(function))) {}

Settings locate_files(const Settings& settings) {
  Settings locations;
  for (const auto& [key, value] : settings.values()) {
    if (const auto path = key.ends_with("_fingerprint") ? find_file(to_display(value)) : std::nullopt)
      locations.set(std::string(kLocation) + to_display(value), path->string());
  }
  return locations;
}

void attach_files(const Settings& locations) {
  const Settings paths = locations.under(kLocation);
  const std::lock_guard lock(mutex);
  for (const auto& [fingerprint, path] : paths.values()) attached_files[fingerprint] = std::get<std::string>(path);
}

}  // namespace nomp::detail
