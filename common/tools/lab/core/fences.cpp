#include "lab/core/fences.hpp"

#include <algorithm>
#include <cctype>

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

std::string bareCode(std::string_view lines) {
    std::string code;
    for (const std::string& line : splitLines(lines)) {
        code += line.substr(0, line.find("//"));
    }
    std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
    return code;
}

bool isStub(std::string_view lines) {
    const std::string code = bareCode(lines);
    return code.starts_with("EDDY_TODO(") && code.find(';') + 1 == code.size();
}

bool hasTodo(std::string_view lines) {
    return contains(bareCode(lines), "EDDY_TODO(");
}

}  // namespace eddy::lab
