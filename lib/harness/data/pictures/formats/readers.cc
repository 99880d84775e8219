#include "harness/data/pictures/formats/readers.h"

#include "nomp/base/check.h"

namespace nomp::detail {

void PictureFile::refuse_as_broken(std::string_view detail) const {
  refuse("{} is cut off or damaged, or a kind of {} that nomp does not read{}{}", name, format,
         detail.empty() ? "" : ": ", detail);
}

void PictureFile::refuse_kind(std::string_view kind) const {
  refuse("{} is in the format {}{}{}, which nomp does not read", name, format, kind.empty() ? "" : " ", kind);
}

void PictureFile::require_one_frame(size_t frames) const {
  if (frames > 1) refuse("{} holds {} frames or pages, but a {} file must be one picture", name, frames, format);
}

}  // namespace nomp::detail
