#include "base/diagnostic.h"

#include <algorithm>
#include <map>

namespace test65 {

void Diagnostics::add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.trouble != Trouble::warning;
  if (is_error) ++attempts_;
  if (is_full() || !seen_.emplace(diagnostic.span.file, diagnostic.span.begin, diagnostic.message).second) return;
  if (is_error) ++errors_;
  list_.push_back(std::move(diagnostic));
}

std::vector<Diagnostic> Diagnostics::in_order() const {
  std::map<const SourceFile*, std::size_t> file_rank;
  for (const Diagnostic& diagnostic : list_) file_rank.emplace(diagnostic.span.file, file_rank.size());
  std::vector<Diagnostic> sorted = list_;
  std::ranges::stable_sort(sorted, {}, [&](const Diagnostic& diagnostic) {
    return std::pair(file_rank[diagnostic.span.file], diagnostic.span.begin);
  });
  return sorted;
}

}  // namespace test65
