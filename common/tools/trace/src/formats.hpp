#pragma once

#include <cstdio>

#include "recording.hpp"

namespace eddy::detail::trace {

/// One line of the text format, indented by `depth`.
void printEvent(std::FILE* file, const std::string& thread, std::size_t depth, const Event& event);

/// A line for each kind of event that was dropped.
std::string describeDrops(const Recording& recording);

/// The Chrome trace-event format. It has no "<", so it can stand inside a page.
std::string toJson(const Recording& recording);

/// The timeline, as one page with `json` in it.
std::string toPage(const std::string& json);

}  // namespace eddy::detail::trace
