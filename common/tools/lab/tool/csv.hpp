#pragma once

#include <string>
#include <vector>

namespace eddy::lab {

using Cells = std::vector<std::string>;

/// The rows of `bytes`, whose encoding is left as it is. Throws LabError, naming `file`, if its
/// quotes do not match.
std::vector<Cells> parseCsv(const std::string& file, std::string_view bytes, char separator);

/// One row, with no line end.
std::string csvLine(const Cells& cells, char separator = ',');

/// `text` as a cell that a spreadsheet will take for neither a formula, a number nor a date.
std::string textCell(const std::string& text);

}  // namespace eddy::lab
