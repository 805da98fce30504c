#include "riemetric/storage/gallery_folder.hpp"

#include <algorithm>
#include <set>

#include "platform/files.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/platform/replacement.hpp"

namespace riemetric {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kList = "gallery.safetensors";
constexpr std::string_view kModel = "model.safetensors";

struct Listing {
  std::string model;
  Vector signs;
  std::vector<std::string> segments;

  RIEMETRIC_FIELDS(model, signs, segments)
};

std::string segment_file(const std::string& checksum) {
  if (checksum.size() != 16 || checksum.find_first_not_of("0123456789abcdef") != std::string::npos)
    fail("the name of a segment is not a checksum");
  return "segment-" + checksum + ".safetensors";
}

std::shared_ptr<const Segment> read_segment(const fs::path& folder, const std::string& checksum,
                                            const Vector& signs) {
  auto segment = std::make_shared<Segment>();
  read_file(folder / segment_file(checksum), [&](const StoredFile& file) {
    if (file.checksum != checksum) fail("it is not the segment that the gallery lists");
    *segment = from_stored<Segment>(file.content);
    segment->prepare(signs);
  });
  return segment;
}

/// Whether starting a gallery here overwrites nothing. A start that was cut short leaves its model.
bool is_free(const fs::path& folder, const std::string& model_checksum) {
  return std::ranges::all_of(fs::directory_iterator(folder), [&](const fs::path& path) {
    bool is_ours = path.filename().string().starts_with('.');
    if (path.filename() == kModel) {
      read_file(path, [&](const StoredFile& file) { is_ours = file.checksum == model_checksum; });
    }
    return is_ours;
  });
}

}  // namespace

GalleryFolder::GalleryFolder(const fs::path& folder) : folder_(fs::absolute(folder)) {
  if (!fs::exists(folder_ / kList)) {
    fail(folder.string(), ": is not a gallery; make one with `riemetric index`");
  }
  const FolderLock lock(folder_, false);
  refresh();
}

GalleryFolder::GalleryFolder(const fs::path& folder, const Stored& model, const Vector& signs)
    : folder_(fs::absolute(folder)), model_checksum_(checksum(model)), gallery_(signs) {
  if (fs::exists(folder_) && !fs::is_directory(folder_)) {
    fail(folder.string(), ": is a file, but a gallery is a folder; choose another name");
  }
  fs::create_directory(folder_);
  const FolderLock lock(folder_, true);
  if (!fs::exists(folder_ / kList)) {
    if (!is_free(folder_, model_checksum_)) {
      fail(folder.string(), ": holds other files and is not a gallery; name a new folder");
    }
    write_file(model_path(), model);
    write_list(signs, {});
  }
  refresh();
}

fs::path GalleryFolder::model_path() const { return folder_ / kModel; }

void GalleryFolder::refresh() {
  Listing listing;
  read_file(folder_ / kList, [&](const StoredFile& file) {
    listing = from_stored<Listing>(file.content);
    std::ranges::for_each(listing.segments, segment_file);
    if (std::set(listing.segments.begin(), listing.segments.end()).size() !=
        listing.segments.size())
      fail("it lists a segment twice");
  });
  if (!model_checksum_.empty() && listing.model != model_checksum_) {
    fail(folder_.string(), ": was indexed with another model; use its ", kModel,
         ", or index into a new folder");
  }
  Gallery::Segments segments(listing.segments.size());
  parallel_for(std::ssize(segments), [&](Index i) {
    const auto known = std::ranges::find(checksums_, listing.segments[i]);
    segments[i] = known != checksums_.end()
                      ? gallery_.segments()[known - checksums_.begin()]
                      : read_segment(folder_, listing.segments[i], listing.signs);
  });
  gallery_ = Gallery(std::move(listing.signs), std::move(segments));
  checksums_ = std::move(listing.segments);
  model_checksum_ = std::move(listing.model);
}

void GalleryFolder::write_list(const Vector& signs,
                               const std::vector<std::string>& checksums) const {
  write_file(folder_ / kList, to_stored(Listing{model_checksum_, signs, checksums}, "Gallery"));
}

void GalleryFolder::remove_unlisted() const {
  std::set<std::string> listed;
  for (const std::string& checksum : checksums_) listed.insert(segment_file(checksum));
  for (const fs::path& path : fs::directory_iterator(folder_)) {
    const std::string name = path.filename();
    const bool is_segment = name.starts_with("segment-") && name.ends_with(".safetensors");
    if (Replacement::is_draft(path) || (is_segment && !listed.contains(name))) fs::remove(path);
  }
}

void GalleryFolder::update(const std::function<void(Gallery&)>& change) {
  const FolderLock lock(folder_, true);
  refresh();
  Gallery changed = gallery_;
  change(changed);
  if (changed.segments() == gallery_.segments()) return;
  // What a failed write left behind may be what fills the disk.
  remove_unlisted();
  std::vector<std::string> checksums;
  for (const auto& segment : changed.segments()) {
    const auto known = std::ranges::find(gallery_.segments(), segment);
    if (known != gallery_.segments().end()) {
      checksums.push_back(checksums_[known - gallery_.segments().begin()]);
    } else {
      const Stored content = to_stored(*segment, "Segment");
      checksums.push_back(write_file(folder_ / segment_file(checksum(content)), content));
    }
  }
  write_list(changed.signs(), checksums);
  // Reading the new segments back leaves them in their files instead of in memory.
  refresh();
  remove_unlisted();
}

}  // namespace riemetric
