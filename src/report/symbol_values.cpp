#include "report/symbol_values.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "program/symbols.h"

namespace test65::report {

std::string symbol_lines(std::span<const program::Symbol> symbols) {
  std::string text;
  for (const program::Symbol& symbol : symbols) {
    text += format("{} = {}\n", printable(symbol.name), program::value_text(symbol.value));
  }
  return text;
}

std::string symbols_json(std::span<const program::Symbol> symbols) {
  nlohmann::json object = nlohmann::json::object();
  for (const program::Symbol& symbol : symbols) object.emplace(printable(symbol.name), symbol.value);
  return object.dump(2) + "\n";
}

}  // namespace test65::report
