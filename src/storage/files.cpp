#include "storage/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <thread>

#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded, const fs::path& path) {
  if (!succeeded) throw fs::filesystem_error("", path, {errno, std::generic_category()});
}

}  // namespace

FileDescriptor::FileDescriptor(const fs::path& path, int flags)
    : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  require(number_ >= 0, path);
}

FileDescriptor::~FileDescriptor() { close(number_); }

Tensor map_file(const fs::path& path) {
  // Opening a pipe would otherwise wait for a writer.
  const FileDescriptor file(path, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  require(fstat(file, &status) == 0, path);
  if (!S_ISREG(status.st_mode)) fail("it is a folder or a device, not a file");
  const std::size_t size = status.st_size;
  if (size == 0) return {};
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  require(start != MAP_FAILED, path);
  return {
      ElementType::uint8, {status.st_size}, {start, [size](void* bytes) { munmap(bytes, size); }}};
}

void release_pages(const Tensor& file) {
  madvise(const_cast<void*>(file.data.get()), file.size(), MADV_DONTNEED);
}

void replace_file(const fs::path& path, const std::vector<std::span<const std::byte>>& parts) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  if (fs::exists(target) && !fs::is_regular_file(target))
    fail(path.string(), ": is a folder or a device; name a file");
  const fs::path partial =
      target.parent_path() / (".riemetric-" + std::to_string(std::random_device()()) + ".partial");
  const FileDescriptor folder(target.parent_path(), O_RDONLY | O_DIRECTORY);
  const FileDescriptor file(partial, O_WRONLY | O_CREAT | O_EXCL);
  try {
    if (fs::exists(target)) fs::permissions(partial, fs::status(target).permissions());
    for (std::span<const std::byte> part : parts) {
      while (!part.empty()) {
        const ssize_t written = write(file, part.data(), part.size());
        require(written >= 0, path);
        part = part.subspan(written);
      }
    }
    require(fsync(file) == 0 && rename(partial.c_str(), target.c_str()) == 0, path);
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
  fsync(folder);
}

FolderLock::FolderLock(const fs::path& folder, bool exclusive)
    : folder_(folder, O_RDONLY | O_DIRECTORY) {
  // Trying in turns keeps the wait open to Ctrl-C.
  while (flock(folder_, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0) {
    require(errno == EWOULDBLOCK, folder);
    InterruptScope::poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// A child that was forked meanwhile shares the descriptor, so closing alone would not unlock.
FolderLock::~FolderLock() { flock(folder_, LOCK_UN); }

}  // namespace riemetric
