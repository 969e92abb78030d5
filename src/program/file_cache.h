#pragma once

#include <map>
#include <memory>

#include "program/symbol_file.h"

namespace test65::program {

/// Reads each of a program's files once, however many tests name it. Its methods throw FileError.
class FileCache {
 public:
  std::shared_ptr<const Bytes> bytes(const Path& path);
  std::shared_ptr<const SymbolFile> symbols(const Path& path);

  /// Of the bytes and symbols read so far. It leaves out paths and dates, which differ between builds of one program.
  std::uint64_t digest() const;

 private:
  std::map<std::string, std::shared_ptr<const Bytes>> bytes_;
  std::map<std::string, std::shared_ptr<const SymbolFile>> symbols_;
  /// In the order in which they were first asked for.
  std::vector<std::shared_ptr<const Bytes>> bytes_in_order_;
  std::vector<std::shared_ptr<const SymbolFile>> symbols_in_order_;
};

}  // namespace test65::program
