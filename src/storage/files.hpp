// The operating system's part in storage. Failures throw std::filesystem::filesystem_error.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "riemetric/core/tensor.hpp"

namespace riemetric {

class FileDescriptor {
 public:
  FileDescriptor(const std::filesystem::path& path, int flags);
  ~FileDescriptor();
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  operator int() const { return number_; }

 private:
  int number_;
};

/// The bytes of a file, mapped into memory.
Tensor map_file(const std::filesystem::path& path);

/// Lets the pages of a mapped file leave this process's memory until they are read again.
void release_pages(const Tensor& file);

/// Writes beside `path`, waits for the disk, and then takes its place in one step.
void replace_file(const std::filesystem::path& path,
                  const std::vector<std::span<const std::byte>>& parts);

/// Holds a folder against other threads and processes. The system lets go if this one dies.
class FolderLock {
 public:
  FolderLock(const std::filesystem::path& folder, bool exclusive);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  FileDescriptor folder_;
};

}  // namespace riemetric
