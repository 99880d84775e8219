#pragma once

#include <stdexcept>

namespace nomp {

/// Work that could not be done: a full disk, a broken download.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something the caller gave is wrong. The message names the field, its value and what is allowed.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace nomp
