#include "lab/tool/csv.hpp"

#include <csv.h>

#include <cctype>
#include <memory>

#include "lab/core/lab_error.hpp"
#include "lab/core/text.hpp"

namespace eddy::lab {

std::vector<Cells> parseCsv(const std::string& file, std::string_view bytes, char separator) {
    csv_parser parser{};
    ::csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const std::unique_ptr<csv_parser, decltype(&::csv_free)> guard{&parser, ::csv_free};
    ::csv_set_delim(&parser, static_cast<unsigned char>(separator));
    ::csv_set_space_func(&parser, [](unsigned char) { return 0; });  // so that none is trimmed

    using Rows = std::vector<Cells>;
    Rows rows(1);
    const auto endCell = [](void* text, std::size_t size, void* all) {
        static_cast<Rows*>(all)->back().emplace_back(
            std::string_view{static_cast<const char*>(text), size});
    };
    const auto endRow = [](int /*last*/, void* all) { static_cast<Rows*>(all)->emplace_back(); };
    if (::csv_parse(&parser, bytes.data(), bytes.size(), endCell, endRow, &rows) != bytes.size() ||
        ::csv_fini(&parser, endCell, endRow, &rows) != 0) {
        throw LabError{file + ": row " + std::to_string(rows.size()) +
                       " has a stray or missing quote"};
    }
    rows.pop_back();
    return rows;
}

std::string csvLine(const Cells& cells, char separator) {
    Cells written = cells;
    for (std::string& cell : written) {
        if (cell.find_first_of(",;\t\"\r\n") != std::string::npos) {
            std::string quoted(::csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
            ::csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
            cell = quoted;
        }
    }
    return joined(written, {&separator, 1});
}

std::string textCell(const std::string& text) {
    const auto first = static_cast<unsigned char>(text.empty() ? 'a' : text.front());
    return std::isalpha(first) != 0 || first > 127 ? text : "'" + text;
}

}  // namespace eddy::lab
