#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace nomp {

/// Work that could not be done: a full disk, a broken download.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something the caller gave is wrong. The message names the field, its value and what is allowed.
class InputError : public Error {
 public:
  /// A line that would repeat a huge value loses its middle.
  explicit InputError(const std::string& message);
};

/// An option that cannot have its value. The message is "KEY is VALUE, but CONSTRAINT", and then any detail.
class OptionError : public InputError {
 public:
  OptionError(std::string key, std::string value, std::string constraint, std::string detail = "");

  const std::string& key() const { return key_; }
  const std::string& value() const { return value_; }
  const std::string& constraint() const { return constraint_; }

  /// The same error, under the name that the caller knows the option by.
  OptionError renamed(std::string key) const { return {std::move(key), value_, constraint_, detail_}; }

 private:
  std::string key_;
  std::string value_;
  std::string constraint_;
  std::string detail_;
};

}  // namespace nomp
