#include "report/plan_details.h"

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

std::string describe_images(std::string_view kind, std::span<const std::shared_ptr<const program::Image>> images) {
  std::string text;
  for (const auto& image : images) {
    text += format("  {} {}-{} from {}\n", kind, hex_address(image->address),
                   hex_address(static_cast<std::int64_t>(image->end()) - 1), image->path);
  }
  return text;
}

std::string describe_start(const model::Test& test) {
  std::string text = describe_images("ROM", test.machine->roms) + describe_images("RAM", test.machine->loads);
  for (const auto& file : test.symbols->files()) {
    text += format("  {} from {}\n", counted(file->data().symbols.size(), "symbol"), file->path().string());
  }
  return text;
}

}  // namespace

std::string describe_plan(const model::Plan& plan) {
  std::string text;
  for (const model::Suite& suite : plan.suites) {
    const model::Test* described = nullptr;
    for (const model::Test& test : suite.tests) {
      if (test.skip ||
          (described != nullptr && described->machine == test.machine && described->symbols == test.symbols))
        continue;
      described = &test;
      text += format("{}: suite `{}`, from test `{}` on:\n{}", suite.path, suite.name, test.id, describe_start(test));
    }
  }
  return printable(text);
}

}  // namespace test65::report
