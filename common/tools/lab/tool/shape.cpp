#include "lab/tool/shape.hpp"

#include <algorithm>

namespace eddy::lab {
namespace {

using GivenFiles = std::map<std::string, Given>;

/// Whether the kit has a header that is included as `name`, and it is not one that was given.
bool isNewHeader(const std::string& name, const GivenFiles& given, const Files& kit) {
    const auto header = std::ranges::find_if(
        kit, [&name](const auto& file) { return file.first.ends_with("/" + name); });
    if (header == kit.end()) {
        return false;
    }
    const std::string whole = Given::of(header->second).whole;
    return std::ranges::none_of(given,
                                [&whole](const auto& file) { return file.second.whole == whole; });
}

/// Whether the code outside a file's fences is new, or a header that it includes.
bool hasNewSurroundings(const std::string& source, const GivenFiles& given, const Files& kit) {
    constexpr std::string_view kInclude = "#include <";
    const auto includesNewHeader = [&](const std::string& line) {
        const std::string rest = line.substr(std::min(line.size(), kInclude.size()));
        return line.starts_with("#include ") &&
               isNewHeader(rest.substr(0, rest.find_first_of(">\"")), given, kit);
    };
    const std::string frame = Given::of(source).frame;
    return std::ranges::none_of(
               given, [&frame](const auto& file) { return file.second.frame == frame; }) ||
           std::ranges::any_of(splitLines(source), includesNewHeader);
}

std::set<std::string> partsOf(const Task& task, std::string Body::* part) {
    std::set<std::string> parts;
    for (const Body& body : task.bodies) {
        parts.insert(body.*part);
    }
    return parts;
}

std::vector<std::string> differences(const Task& was, const Task& now, const GivenFiles& given,
                                     const Files& kit) {
    std::vector<std::string> found;
    for (const auto& [part, name] :
         {std::pair{&Body::file, "its files"}, std::pair{&Body::function, "its functions"},
          std::pair{&Body::contract, "its contract"}}) {
        if (partsOf(was, part) != partsOf(now, part)) {
            found.emplace_back(name);
        }
    }
    if (was.contract != now.contract && std::ranges::count(found, "its contract") == 0) {
        found.emplace_back("its contract");
    }
    if (std::ranges::any_of(now.bodies, [&](const Body& body) {
            return hasNewSurroundings(kit.at(body.file), given, kit);
        })) {
        found.emplace_back("the code round it");
    }
    if (was.points != now.points) {
        found.emplace_back("its points");
    }
    return found;
}

}  // namespace

std::vector<std::string> shapeChanges(const Workspace& workspace, const Lab& lab,
                                      const Files& kit) {
    const Lab old = workspace.lab();
    const GivenFiles given = workspace.given();
    std::vector<std::string> lines;
    for (const Task& was : old.tasks) {
        const auto now = std::ranges::find(lab.tasks, was.id, &Task::id);
        if (now == lab.tasks.end()) {
            lines.push_back("The task '" + was.id + "' is gone.");
        } else if (const auto found = differences(was, *now, given, kit); !found.empty()) {
            lines.push_back("The task '" + was.id + "' changed shape: " + joined(found, ", ") +
                            ".");
        }
    }
    for (const Task& now : lab.tasks) {
        if (std::ranges::count(old.tasks, now.id, &Task::id) == 0) {
            lines.push_back("The task '" + now.id + "' is new.");
        }
    }
    return lines;
}

}  // namespace eddy::lab
