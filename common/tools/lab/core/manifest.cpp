#include "lab/core/manifest.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"
#include "lab/core/toml_table.hpp"

namespace eddy::lab {
namespace {

constexpr int kManifestFormat = 1;

/// These end up in file names, make's variables and test filters.
void requirePlain(const TomlTable& table, const std::string& key, const std::string& value,
                  std::string_view punctuation) {
    const auto isPlain = [punctuation](unsigned char c) {
        return std::isalnum(c) != 0 || contains(punctuation, std::string(1, static_cast<char>(c)));
    };
    if (value.empty() || !std::ranges::all_of(value, isPlain)) {
        table.fail(key,
                   "'" + value + "' may hold only letters, digits and " + std::string{punctuation});
    }
}

Body readBody(const TomlTable& table, const std::string& folder) {
    table.allowOnly({"function", "file", "contract"});
    const std::string file = table.text("file");
    requirePlain(table, "function", table.text("function"), "_");
    requirePlain(table, "file", file, "_-./");
    const fs::path parent = fs::path{file}.parent_path();
    if ((parent != "src" && parent != "demo") || !file.ends_with(".cpp")) {
        table.fail("file", "a task's file must be a .cpp file in src/ or demo/");
    }
    return {table.text("function"), folder + "/" + file, normalized(table.text("contract")),
            table.placeOf("function")};
}

void readNeeds(const TomlTable& table, const Lab& lab, Task& task) {
    task.needs = table.texts("needs");
    const auto self = std::ranges::find(lab.tasks, task.id, &Task::id);
    for (const std::string& id : task.needs) {
        if (std::ranges::find(lab.tasks, id, &Task::id) >= self) {
            table.fail("needs", "no earlier task is called '" + id + "'");
        }
    }
}

/// A new task needs all of its keys. One that exists changes only in those that are given.
void readTask(const TomlTable& table, Lab& lab) {
    table.allowOnly({"id", "title", "points", "hours", "needs", "tests", "hints", "body"});
    const std::string id = table.text("id");
    requirePlain(table, "id", id, "-");
    const auto known = std::ranges::find(lab.tasks, id, &Task::id);
    const bool isNew = known == lab.tasks.end();
    if (isNew && table.tables("body").empty()) {
        table.fail("id", "'" + id + "' is a new task, so it needs a [[task.body]]");
    }
    Task& task = isNew ? lab.tasks.emplace_back(Task{.id = id}) : *known;

    const auto wants = [&](const char* key) { return isNew || table.has(key); };
    task.title = wants("title") ? table.text("title") : task.title;
    task.points = wants("points") ? table.integer("points", 0, 1000) : task.points;
    task.hours = wants("hours") ? table.number("hours") : task.hours;
    task.tests = wants("tests") ? table.texts("tests") : task.tests;
    task.hints = wants("hints") ? table.texts("hints") : task.hints;
    if (table.has("needs")) {
        readNeeds(table, lab, task);
    }
    if (table.has("body")) {
        task.bodies.clear();
        for (const TomlTable& body : table.tables("body")) {
            task.bodies.push_back(readBody(body, lab.folder));
        }
    }
    if (task.tests.empty()) {
        table.fail("tests", "a task needs at least one suite of tests");
    }
    for (const std::string& suite : task.tests) {
        requirePlain(table, "tests", suite, "-");
    }
}

void readInto(Lab& lab, const fs::path& path) {
    const TomlTable table = TomlTable::load(path, kManifestFormat);
    table.allowOnly({"format", "title", "solutions", "extension", "questions", "task"});
    lab.title = lab.title.empty() || table.has("title") ? table.text("title") : lab.title;
    lab.solutions = table.has("solutions") ? table.flag("solutions") : lab.solutions;
    lab.extension = table.has("extension") ? table.text("extension") : lab.extension;
    lab.questions = table.has("questions") ? table.texts("questions") : lab.questions;

    std::set<std::string> seen;
    for (const TomlTable& task : table.tables("task")) {
        if (!seen.insert(task.text("id")).second) {
            task.fail("id", "there is already a task called '" + task.text("id") + "'");
        }
        readTask(task, lab);
    }
    if (lab.tasks.empty()) {
        table.fail("task", "a lab needs at least one [[task]]");
    }
}

}  // namespace

int Lab::points() const {
    int total = 0;
    for (const Task& each : tasks) {
        total += each.points;
    }
    return total;
}

std::set<std::string> Lab::taskFiles() const {
    std::set<std::string> files;
    for (const Task& each : tasks) {
        for (const Body& body : each.bodies) {
            files.insert(body.file);
        }
    }
    return files;
}

const Task& Lab::task(const std::string& id) const {
    std::vector<std::string> ids;
    for (const Task& each : tasks) {
        if (each.id == id) {
            return each;
        }
        ids.push_back(each.id);
    }
    throw LabError{"there is no task '" + id + "'; the tasks are " + joined(ids, ", ")};
}

Lab readLab(const std::string& folder, const fs::path& manifest, const fs::path& overrides) {
    Lab lab{.number = std::stoi(fs::path{folder}.filename()), .folder = folder};
    readInto(lab, manifest);
    if (exists(overrides)) {
        readInto(lab, overrides);
    }
    return lab;
}

}  // namespace eddy::lab
