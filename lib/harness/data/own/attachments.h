// Arrays and functions that a user brings beside the settings. Settings hold their fingerprints, so that cache keys and
// records follow the content, and this process finds the content by those.
#pragma once

#include <functional>
#include <memory>

#include "harness/io/npy.h"
#include "nomp/base/fields.h"

namespace nomp::detail {

struct CodingFunction {
  /// Called from many threads.
  std::function<Matrix(const Matrix& signals, const std::shared_ptr<const Matrix>& atoms)> code;
  bool is_nonnegative;
};

struct Attached {
  std::string name{};
  std::string fingerprint{};

  /// An .npy file, or a CSV file as read_path_list() takes it.
  static Attached of_file(const fs::path& path);
  /// Returns nothing unless the text is the token of an Attachment that still lives.
  static std::optional<Attached> of_token(const std::string& text);

  /// The name is for readers, and stays out of cache keys. Without `help`, no spec can set it.
  void fields(Fields& visit, const std::string& key, const std::string& name_key, std::string_view help = {});

  /// Fails if a file has changed since it was attached.
  NpyReader array() const;
  /// Returns null if an array is attached, and not a function.
  std::shared_ptr<const CodingFunction> function() const;
};

/// Attaches something in memory for as long as this lives.
class Attachment {
 public:
  explicit Attachment(const NpyReader& array);
  /// A function may depend on any code, variable or file, so each gets a fingerprint that was never used before.
  Attachment(std::string name, CodingFunction function);

  /// Returns the text that stands for it as the value of a setting.
  std::string token() const { return attached_.name + "@" + attached_.fingerprint; }

 private:
  Attached attached_;
  std::shared_ptr<const void> content_;
};

/// The first returns the paths of the files that the settings name. Another process gives those to the second.
Settings locate_files(const Settings& settings);
void attach_files(const Settings& locations);

}  // namespace nomp::detail
