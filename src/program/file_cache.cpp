#include "program/file_cache.h"

#include "program/symbol_reader.h"

namespace test65::program {

std::shared_ptr<const Bytes> FileCache::bytes(const Path& path) {
  std::shared_ptr<const Bytes>& cached = bytes_[file_identity(path)];
  if (!cached) cached = std::make_shared<Bytes>(read_bytes(path));
  return cached;
}

std::shared_ptr<const SymbolFile> FileCache::symbols(const Path& path) {
  std::shared_ptr<const SymbolFile>& cached = symbols_[file_identity(path)];
  if (!cached) cached = read_symbol_file(path);
  return cached;
}

}  // namespace test65::program
