#include "harness/io/archive_reader.h"

#include <archive.h>

#include <algorithm>

#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

constexpr size_t kBlockBytes = size_t{1} << 20;

}  // namespace

ArchiveReader::ArchiveReader(const fs::path& path, std::string remedy)
    : name_(path.string()),
      remedy_(std::move(remedy)),
      block_(kBlockBytes, '\0'),
      archive_(archive_read_new(), archive_read_free) {
  size_ = MappedFile(path).bytes().size();
  if (size_ == 0) refuse("{} is empty. {}", name_, remedy_);
  archive_read_support_filter_gzip(archive_.get());
  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_filter_zstd(archive_.get());
  archive_read_support_format_tar(archive_.get());
  archive_read_support_format_zip(archive_.get());
  if (archive_read_open_filename(archive_.get(), name_.c_str(), kBlockBytes) == ARCHIVE_OK) return;
  if (problem().starts_with("Unrecognized")) refuse("{} is not a tar or zip archive", name_);
  refuse_as_broken();
}

archive_entry* ArchiveReader::next() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) return nullptr;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse_as_broken();
  return entry;
}

std::string_view ArchiveReader::read() {
  const la_ssize_t size = archive_read_data(archive_.get(), block_.data(), block_.size());
  if (size < 0) refuse_as_broken();
  return {block_.data(), static_cast<size_t>(size)};
}

double ArchiveReader::share_read() const {
  return std::min(1.0, static_cast<double>(archive_filter_bytes(archive_.get(), -1)) / static_cast<double>(size_));
}

std::string ArchiveReader::problem() const {
  const char* message = archive_error_string(archive_.get());
  return message != nullptr ? message : "it cannot be decoded";
}

void ArchiveReader::refuse_as_broken() const {
  const bool cut = to_lower(problem()).find("truncated") != std::string::npos;
  refuse("{} is {} ({}). {}", name_, cut ? "cut off" : "damaged or cut off", problem(), remedy_);
}

}  // namespace nomp::detail
