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

 private:
  std::map<std::string, std::shared_ptr<const Bytes>> bytes_;
  std::map<std::string, std::shared_ptr<const SymbolFile>> symbols_;
};

}  // namespace test65::program
