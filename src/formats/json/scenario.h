#pragma once

#include "formats/json/config.h"

namespace test65::formats::json {

/// Adds a suite for one scenario. `path` is the file that runs it, and `config` is its project's, or null. Returns how
/// many tests it has, selected or not, and none if it could not be read that far.
std::optional<std::size_t> read_scenario(const Node& node, const std::string& path, const Node* config,
                                         Reading& reading);

}  // namespace test65::formats::json
