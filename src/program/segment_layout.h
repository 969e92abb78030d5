#pragma once

// Puts the segments of an ld65 debug file into 64 KiB, with no mapper: where banks overlap, one of them is chosen.

#include <set>

#include "program/file_cache.h"
#include "program/image.h"

namespace test65::program {

struct Layout {
  /// A stretch of addresses that belongs to one segment.
  struct Piece {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool read_only = false;
  };

  bool is_nes = false;
  /// In order, and apart. So are the images.
  std::vector<Piece> pieces{};
  std::vector<Image> images{};
  /// If it is for the NES.
  Path cartridge_path{};
};

struct LayoutOptions {
  /// Replaces the images that the debug file names.
  std::optional<Path> image{};
  /// The bank of this segment wins over those that overlap it. Otherwise the lowest id does.
  std::optional<std::uint32_t> preferred{};
  /// Left out of the memory map.
  std::set<std::uint32_t> hidden{};

  bool operator<(const LayoutOptions& other) const {
    return std::tie(image, preferred, hidden) < std::tie(other.image, other.preferred, other.hidden);
  }
};

/// These throw FileError for an image that is missing or too short.
Layout lay_out_segments(const SymbolFile& debug_file, const LayoutOptions& options, FileCache& files);

/// For symbols that say nothing of the image: a 16-byte header, then up to 32 KiB of ROM at $8000.
Layout lay_out_cartridge(const Path& image, FileCache& files);

}  // namespace test65::program
