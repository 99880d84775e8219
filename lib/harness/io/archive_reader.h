#pragma once

#include <memory>

#include "nomp/base/files.h"

struct archive;
struct archive_entry;

namespace nomp::detail {

/// The members of a tar or zip file in turn. It refuses one that is broken, and adds the `remedy` to the cause.
class ArchiveReader {
 public:
  ArchiveReader(const fs::path& path, std::string remedy);

  /// Returns the next member, or null after the last.
  archive_entry* next();
  /// Returns the next bytes of the current member, or none at its end.
  std::string_view read();
  double share_read() const;

 private:
  std::string problem() const;
  [[noreturn]] void refuse_as_broken() const;

  std::string name_;
  std::string remedy_;
  size_t size_ = 0;
  std::string block_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace nomp::detail
