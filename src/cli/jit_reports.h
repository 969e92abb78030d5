#pragma once

#include <atomic>
#include <mutex>

#include "cli/engine_options.h"

namespace test65::cli {

/// Gathers what --jit-stats, --jit-verify and --jit-dump ask for, from every machine of a run. It must outlive them.
class JitReports {
 public:
  explicit JitReports(const EngineOptions& options) : options_(options) {}

  /// For the machines.
  machine::EngineSettings settings();

  /// Prints on standard error, once the machines are gone.
  void finish(std::uint64_t all_cycles) const;

 private:
  const EngineOptions& options_;
  std::mutex mutex_;
  jit::Statistics total_;
  std::atomic<std::size_t> dumped_ = 0;
};

}  // namespace test65::cli
