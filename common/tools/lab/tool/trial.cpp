#include "lab/tool/trial.hpp"

#include "lab/core/lab_error.hpp"
#include "process/process.hpp"

namespace eddy::lab {

bool Trial::compiles(const std::string& path, const std::string& text) {
    if (is_empty(folder_.path())) {
        for (const auto& [file, given] : kit_) {
            writeFile(folder_.path() / file, given);
        }
    }
    if (text == kit_.at(path) || !errorsIn(path, text)) {
        return true;
    }
    if (provedSound_.insert(path).second) {
        if (const std::optional<std::string> errors = errorsIn(path, kit_.at(path))) {
            throw LabError{"the course's own " + path +
                           " does not compile here, so nothing has been changed:\n" +
                           excerpt(*errors, 20)};
        }
    }
    return false;
}

std::optional<std::string> Trial::errorsIn(const std::string& path, const std::string& text) const {
    writeFile(folder_.path() / path, text);
    const support::Process compiler{
        {.words = {support::environmentValue("CXX", "g++"), "@.eddy/flags", "-fsyntax-only",
                   "-include", "common/tools/lab/workspace/prelude.hpp", path},
         .directory = folder_.path(),
         .mergeErrors = true}};
    return compiler.wait(std::chrono::minutes{10}) == 0 ? std::nullopt
                                                        : std::optional{compiler.output()};
}

}  // namespace eddy::lab
