#include "program/segment_layout.h"

#include <algorithm>
#include <map>

#include "base/format.h"
#include "program/cartridge.h"

namespace test65::program {
namespace {

constexpr std::uint32_t address_count = 0x10000;
constexpr std::uint32_t cartridge_start = 0x8000;
/// Read-only bytes linked below this are tiles, in the picture processor's memory.
constexpr std::uint32_t tiles_end = 0x2000;
constexpr auto bank_size = static_cast<std::uint32_t>(Cartridge::unit_size);

struct ImageFile {
  std::string path;
  std::shared_ptr<const Bytes> bytes;
};

/// A segment, or its mirror, that wants these addresses.
struct Claim {
  std::uint32_t segment;
  std::uint32_t begin;
  std::uint32_t end;
};

class SegmentPlacer {
 public:
  SegmentPlacer(const SymbolFile& debug_file, const LayoutOptions& options, FileCache& files)
      : debug_file_(debug_file), segments_(debug_file.data().segments), options_(options) {
    for (const Segment& segment : segments_) {
      if (has_bytes(segment)) check_image(segment, files);
    }
  }

  Layout run() {
    for (const Claim& claim : claims()) take_what_is_free(claim);
    for (const auto& [begin, claim] : taken_) add_piece(claim);
    return std::move(layout_);
  }

 private:
  static bool has_bytes(const Segment& segment) { return !segment.image.empty() && segment.size > 0; }

  void check_image(const Segment& segment, FileCache& files) {
    ImageFile& image = images_[segment.image];
    if (!image.bytes) {
      const std::optional<Path> path = options_.image ? options_.image : debug_file_.find(segment.image);
      if (!path) {
        throw UnavailableFile(format("cannot find `{}`, the image that `{}` names; give its path with --image",
                                     segment.image, debug_file_.path().string()));
      }
      image = {display_path(*path), files.bytes(*path)};
      if (Cartridge::has_magic(*image.bytes)) {
        layout_.is_nes = true;
        layout_.cartridge_path = *path;
        has_one_bank_ = Cartridge::unit_count(image.path, *image.bytes) == 1;
      }
    }
    const std::uint64_t needed = std::uint64_t{segment.image_offset} + segment.size;
    if (image.bytes->size() >= needed) return;
    throw FileError(format("`{}` has {}, but `{}` puts the end of segment {} at {}; are they from the same build?",
                           image.path, counted(image.bytes->size(), "byte"), debug_file_.path().string(), segment.name,
                           with_commas(needed)));
  }

  bool is_memory(std::uint32_t id) const {
    const Segment& segment = segments_[id];
    if (segment.size == 0 || segment.start >= address_count || options_.hidden.contains(id)) return false;
    if (!layout_.is_nes || !has_bytes(segment)) return true;
    const bool is_header =
        segment.image_offset < Cartridge::header_size && Cartridge::has_magic(*images_.at(segment.image).bytes);
    return !is_header && segment.start != 0 && !(segment.read_only && segment.start < tiles_end);
  }

  /// Strongest first.
  std::vector<Claim> claims() const {
    std::vector<Claim> list;
    for (std::uint32_t id = 0; id < segments_.size(); ++id) {
      if (!is_memory(id)) continue;
      const Segment& segment = segments_[id];
      list.push_back({id, segment.start, segment.start + std::min(segment.size, address_count - segment.start)});
    }
    if (options_.preferred) prefer_bank_of(segments_[*options_.preferred], list);
    for (std::size_t index = 0, count = has_one_bank_ ? list.size() : 0; index < count; ++index) {
      const Claim claim = list[index];
      if (!has_bytes(segments_[claim.segment]) || claim.begin < cartridge_start) continue;
      const std::uint32_t begin = claim.begin ^ bank_size;
      list.push_back({claim.segment, begin, std::min(begin + claim.end - claim.begin, address_count)});
    }
    return list;
  }

  void prefer_bank_of(const Segment& chosen, std::vector<Claim>& list) const {
    const bool is_overlapped = std::ranges::any_of(list, [&](const Claim& claim) {
      return &segments_[claim.segment] != &chosen && claim.begin < chosen.start + chosen.size &&
             chosen.start < claim.end;
    });
    std::stable_partition(list.begin(), list.end(), [&](const Claim& claim) {
      const Segment& segment = segments_[claim.segment];
      const bool is_in_bank = has_bytes(segment) && segment.image == chosen.image &&
                              segment.image_offset - segment.start == chosen.image_offset - chosen.start;
      return is_in_bank && (is_overlapped || segment.start / bank_size == chosen.start / bank_size);
    });
  }

  void take_what_is_free(const Claim& claim) {
    auto next = taken_.upper_bound(claim.begin);
    std::uint32_t begin = next == taken_.begin() ? claim.begin : std::max(claim.begin, std::prev(next)->second.end);
    while (begin < claim.end) {
      const bool is_last = next == taken_.end() || next->first >= claim.end;
      const std::uint32_t end = is_last ? claim.end : next->first;
      if (begin < end) taken_.emplace(begin, Claim{claim.segment, begin, end});
      begin = is_last ? claim.end : (next++)->second.end;
    }
  }

  void add_piece(const Claim& claim) {
    const Segment& segment = segments_[claim.segment];
    layout_.pieces.push_back({claim.begin, claim.end, segment.read_only});
    // A cartridge cannot preload RAM.
    if (!has_bytes(segment) || (layout_.is_nes && !segment.read_only && segment.start < cartridge_start)) return;
    const bool is_mirror = claim.begin - segment.start >= segment.size;
    const std::uint32_t offset = claim.begin - (is_mirror ? segment.start ^ bank_size : segment.start);
    const ImageFile& file = images_.at(segment.image);
    Image image = place_image(file.path, claim.begin,
                              std::span(*file.bytes).subspan(segment.image_offset + offset, claim.end - claim.begin));
    image.origin = {&debug_file_, claim.segment, static_cast<std::uint16_t>(segment.start + offset)};
    layout_.images.push_back(std::move(image));
  }

  const SymbolFile& debug_file_;
  const std::vector<Segment>& segments_;
  const LayoutOptions& options_;
  std::map<std::string, ImageFile> images_;
  bool has_one_bank_ = false;
  /// By first address.
  std::map<std::uint32_t, Claim> taken_;
  Layout layout_;
};

}  // namespace

Layout lay_out_segments(const SymbolFile& debug_file, const LayoutOptions& options, FileCache& files) {
  return SegmentPlacer(debug_file, options, files).run();
}

Layout lay_out_cartridge(const Path& image, FileCache& files) {
  const std::string path = image.string();
  const std::span<const std::uint8_t> file = *files.bytes(image);
  Layout layout{Cartridge::has_magic(file), {{cartridge_start, address_count, true}}, {}, image};
  const std::size_t banks = layout.is_nes ? Cartridge::unit_count(path, file) : 0;
  const std::size_t least = Cartridge::header_size + std::max<std::size_t>(banks * bank_size, 1);
  if (file.size() < least) {
    throw FileError(
        format("`{}` has {}, but its header and ROM need {}", path, counted(file.size(), "byte"), with_commas(least)));
  }
  const auto rom = file.subspan(Cartridge::header_size);
  layout.images.push_back(place_image(
      path, cartridge_start, rom.first(std::min<std::size_t>(rom.size(), banks == 1 ? bank_size : 2 * bank_size))));
  if (banks == 1) layout.images.push_back(place_image(path, cartridge_start + bank_size, rom.first(bank_size)));
  return layout;
}

}  // namespace test65::program
