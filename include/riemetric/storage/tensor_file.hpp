// Trees as safetensors files: the arrays are its tensors, and the rest is JSON in its metadata.
// docs/file-formats.md gives the layout.
#pragma once

#include <filesystem>
#include <functional>

#include "riemetric/storage/stored.hpp"

namespace riemetric {

inline constexpr int kFormatVersion = 2;

/// Sixteen hexadecimal digits that depend on every value. They detect damage and tell models
/// apart, but are no defence against forgery.
std::string checksum(const Stored& content);

/// The earlier file stays whole unless the write succeeds. A new file takes the permissions of
/// `like`, if that is given. Returns the checksum.
std::string write_file(const std::filesystem::path& path, const Stored& content,
                       const std::filesystem::path& like = {});

struct StoredFile {
  Stored content;  ///< In the current format. Its arrays lie in the mapped file.
  std::string checksum;
  int version = kFormatVersion;  ///< The format that the file has.
};

/// Checks the file and passes it to `use`. InputError, also from `use`, names the file and says
/// whether it is truncated, damaged, foreign or too new.
void read_file(const std::filesystem::path& path,
               const std::function<void(const StoredFile&)>& use);

/// The same for bytes that are aligned to 8.
StoredFile parse_file(const Tensor& bytes);

}  // namespace riemetric
