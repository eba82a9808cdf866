#include "lab/core/fences.hpp"

#include <algorithm>

namespace eddy::lab {
namespace {

constexpr std::string_view kBegin = "// lab: begin ";
constexpr std::string_view kEnd = "// lab: end ";

/// A source in three parts: up to a fence, inside it, and from its end on.
struct Cut {
    std::string before;
    std::string inside;
    std::string after;
};

std::optional<Cut> cutAt(std::string_view source, const std::string& name) {
    Cut cut;
    std::string* part = &cut.before;
    for (const std::string& line : splitLines(source)) {
        if (part == &cut.inside && trimmed(line) == std::string{kEnd} + name) {
            part = &cut.after;
        }
        part->append(line).append("\n");
        if (part == &cut.before && trimmed(line) == std::string{kBegin} + name) {
            part = &cut.inside;
        }
    }
    return part == &cut.after ? std::optional{cut} : std::nullopt;
}

}  // namespace

std::vector<std::string> fenceNames(std::string_view source) {
    std::vector<std::string> names;
    for (const std::string& line : splitLines(source)) {
        if (trimmed(line).starts_with(kBegin)) {
            names.emplace_back(trimmed(line).substr(kBegin.size()));
        }
    }
    return names;
}

std::optional<std::string> fenced(std::string_view source, const std::string& name) {
    const std::optional<Cut> cut = cutAt(source, name);
    return cut ? std::optional{cut->inside} : std::nullopt;
}

std::string withFenced(std::string_view source, const std::string& name, std::string_view lines) {
    const std::optional<Cut> cut = cutAt(source, name);
    return cut ? cut->before + prefixed("", lines) + cut->after : std::string{source};
}

std::string frameOf(std::string_view source) {
    std::string frame{source};
    for (const std::string& name : fenceNames(source)) {
        frame = withFenced(frame, name, "");
    }
    return frame;
}

std::string stubFor(const Task& task, const Body& body, std::string_view reference) {
    std::string stub;
    for (const std::string& line : splitLines(body.contract)) {
        stub += (line.empty() ? "//" : "// ") + line + "\n";
    }
    const std::string_view indent = reference.substr(0, reference.find_first_not_of(' '));
    return prefixed(indent, stub + "EDDY_TODO(\"" + task.id + "\");");
}

bool isStub(std::string_view lines) {
    std::vector<std::string> code = splitLines(lines);
    std::erase_if(code, [](const std::string& line) {
        return trimmed(line).empty() || trimmed(line).starts_with("//");
    });
    return code.size() == 1 && trimmed(code.front()).starts_with("EDDY_TODO(");
}

}  // namespace eddy::lab
