#pragma once

#include "report/html_report.h"

namespace test65::report {

/// The JSON that report/html/data.js describes.
std::string html_data(const HtmlContents& contents);

}  // namespace test65::report
