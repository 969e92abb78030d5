#include "program/file_cache.h"

#include "base/digest.h"
#include "program/symbol_reader.h"

namespace test65::program {

std::shared_ptr<const Bytes> FileCache::bytes(const Path& path) {
  std::shared_ptr<const Bytes>& cached = bytes_[file_identity(path)];
  if (!cached) cached = bytes_in_order_.emplace_back(std::make_shared<Bytes>(read_bytes(path)));
  return cached;
}

std::shared_ptr<const SymbolFile> FileCache::symbols(const Path& path) {
  std::shared_ptr<const SymbolFile>& cached = symbols_[file_identity(path)];
  if (!cached) cached = symbols_in_order_.emplace_back(read_symbol_file(path));
  return cached;
}

std::uint64_t FileCache::digest() const {
  Digest digest;
  for (const auto& bytes : bytes_in_order_) digest.add_bytes(*bytes);
  for (const auto& file : symbols_in_order_) {
    for (const Symbol& symbol : file->data().symbols) {
      digest.add_bytes(symbol.name).add(static_cast<std::uint64_t>(symbol.value)).add(symbol.size);
      digest.add(symbol.rom_offset.value_or(0)).add(symbol.bank.value_or(0));
    }
    for (const Segment& segment : file->data().segments) {
      digest.add_bytes(segment.name).add(segment.start).add(segment.size).add(segment.image_offset);
      digest.add(segment.read_only ? 1 : 0);
    }
  }
  return digest.value();
}

}  // namespace test65::program
