#include "lab/tool/starter.hpp"

#include <algorithm>
#include <cctype>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

std::string indentOf(std::string_view lines) {
    lines.remove_prefix(std::min(lines.find_first_not_of('\n'), lines.size()));
    return std::string{lines.substr(0, lines.find_first_not_of(' '))};
}

std::string todoFor(const Task& task) {
    return "EDDY_TODO(\"" + task.id + "\");";
}

std::string stubOfBody(const Task& task, const Body& body, std::string_view reference) {
    std::string stub;
    for (const std::string& line : splitLines(body.contract)) {
        stub += (line.empty() ? "//" : "// ") + line + "\n";
    }
    return prefixed(indentOf(reference), stub + todoFor(task));
}

/// The first of `marks` in `code` that is outside all brackets, from `from` on.
std::size_t findOutside(std::string_view code, std::size_t from, std::string_view marks) {
    for (int depth = 0; from < code.size(); ++from) {
        const char c = code[from];
        if (depth == 0 && marks.find(c) != std::string_view::npos) {
            break;
        }
        depth += c == '(' || c == '{' ? 1 : 0;
        depth -= c == ')' || c == '}' ? 1 : 0;
    }
    return from;
}

/// `code` starts a definition, whose parameters start at `open`. A constructor keeps the
/// initializer of its base class, and loses those of its members.
std::string signatureOf(std::string_view code, std::size_t open) {
    std::size_t end = findOutside(code, open, "{:");
    if (code.substr(end).starts_with(": ") && std::isupper(code[end + 2]) != 0) {
        end = findOutside(code, code.find('{', end) + 1, "}") + 1;
    }
    return std::string{code.substr(0, code.find_last_not_of(" \n", end - 1) + 1)};
}

/// Where `line` starts to define `name`, the place of the bracket after that. Otherwise npos.
std::size_t parametersOf(const std::string& name, std::string_view line) {
    const std::size_t at = line.find(name + "(");
    const bool isWhole =
        at == 0 || (at != std::string_view::npos && contains(" :*&", line.substr(at - 1, 1)));
    return isWhole && line.find('(') >= at ? at + name.size() : std::string_view::npos;
}

/// It counts on the project's layout, in which only a definition's first line has the part's own
/// indentation and a name before a bracket.
std::string stubOfPart(const Task& task, const Body& body, std::string_view reference) {
    const std::string indent = indentOf(reference);
    const bool isInClass = !indent.empty();
    const std::string note = indent + "// Yours, for the task '" + task.id + "'. See README.md.\n";
    std::string stub = note;
    std::set<std::string> missing{body.stubs->begin(), body.stubs->end()};
    std::string comment;
    for (; !reference.empty(); reference.remove_prefix(reference.find('\n') + 1)) {
        const std::string_view line = reference.substr(0, reference.find('\n'));
        if (line == "private:" && isInClass) {
            stub.append("\nprivate:\n").append(note);
        }
        const bool mayDefine = indentOf(line) == indent && !trimmed(line).starts_with("//");
        for (const std::string& name : mayDefine ? *body.stubs : std::vector<std::string>{}) {
            if (const std::size_t open = parametersOf(name, line); open != std::string_view::npos) {
                stub.append("\n").append(comment).append(signatureOf(reference, open));
                stub.append(" {\n").append(prefixed(indent, "    " + todoFor(task) + "\n}"));
                missing.erase(name);
            }
        }
        if (line.starts_with(indent + "///")) {
            comment += prefixed("", line);
        } else {
            comment.clear();
        }
    }
    if (!missing.empty()) {
        throw LabError{body.place + ": the part " + body.function + " defines no " +
                       *missing.begin()};
    }
    return stub;
}

}  // namespace

std::string stubFor(const Task& task, const Body& body, std::string_view reference) {
    return body.stubs ? stubOfPart(task, body, reference) : stubOfBody(task, body, reference);
}

Files starterOf(const Lab& lab, Files files) {
    for (const Task& task : lab.tasks) {
        for (const Body& body : task.bodies) {
            if (const auto file = files.find(body.file); file != files.end()) {
                const std::string stub = stubFor(task, body, *fenced(file->second, body.function));
                file->second = withFenced(file->second, body.function, stub);
            }
        }
    }
    return files;
}

Files withoutSecrets(Lab lab, Files files) {
    std::erase_if(lab.tasks, [&lab](const Task& task) {
        return lab.solutions && task.kind == Task::Kind::Build;
    });
    return starterOf(lab, std::move(files));
}

}  // namespace eddy::lab
