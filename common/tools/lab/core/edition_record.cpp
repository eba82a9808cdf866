#include "lab/core/edition_record.hpp"

#include <nlohmann/json.hpp>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

constexpr int kRecordFormat = 1;

}  // namespace

EditionRecord EditionRecord::parse(const std::string& file, const std::string& text) {
    try {
        const auto json = nlohmann::json::parse(text);
        if (const int format = json.at("format"); format != kRecordFormat) {
            throw LabError{file + " is of format " + std::to_string(format) +
                           ", which this version of Eddy does not read; get a newer one"};
        }
        return {json.at("edition"), json.at("lab")};
    } catch (const nlohmann::json::exception& error) {
        throw LabError{file + " is damaged: " + error.what()};
    }
}

std::string EditionRecord::text() const {
    const nlohmann::json json{{"format", kRecordFormat}, {"edition", edition}, {"lab", lab}};
    return json.dump() + "\n";
}

}  // namespace eddy::lab
