// The one way in which riemetric writes files.
#pragma once

#include <filesystem>
#include <vector>

namespace riemetric {

/// New content for some files, which take their places together or not at all.
///
///     Replacement output;
///     std::ofstream(output.add("rows.npy")) << rows;
///     std::ofstream(output.add("rows.txt")) << names;
///     output.commit();
///
/// Until `commit`, the content lies in hidden drafts beside the files. A link is followed, and a
/// file that is replaced keeps its permissions. Failures throw std::filesystem::filesystem_error.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { discard(); }

  /// Creates an empty draft for `path`, and returns the draft's path for the caller to fill. If
  /// there is no file to replace, the new one takes the permissions of `like`, if that is given.
  std::filesystem::path add(const std::filesystem::path& path,
                            const std::filesystem::path& like = {});

  /// Waits until the drafts are on the disk, and moves them into place. If one cannot be moved,
  /// the files before it get their earlier content back.
  void commit();

  /// Deletes the drafts that were not committed.
  void discard() noexcept;

  /// Whether this is the name of a draft, such as a killed process leaves behind.
  static bool is_draft(const std::filesystem::path& path);

 private:
  struct Draft {
    std::filesystem::path content, target, rights;
  };
  std::vector<Draft> drafts_;
};

}  // namespace riemetric
