#include "lab/core/manifest.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"
#include "lab/core/toml_table.hpp"

namespace eddy::lab {
namespace {

/// Format 2 added parts, kinds of task, partial credit and projects.
constexpr int kManifestFormat = 2;

/// In the order of Task::Kind.
const std::vector<std::string> kKinds{"build", "extend", "catch", "stage"};
const std::vector<std::string> kVisibilities{"visible", "hidden", "after_due_date",
                                             "after_published"};

std::size_t choiceOf(const TomlTable& table, const std::string& key,
                     const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, table.text(key));
    if (found == choices.end()) {
        table.fail(key, "'" + key + "' must be one of " + joined(choices, ", "));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

void readVisibility(const TomlTable& table, const std::string& key, std::string& visibility) {
    if (table.has(key)) {
        visibility = kVisibilities.at(choiceOf(table, key, kVisibilities));
    }
}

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

std::string readTaskFile(const TomlTable& table, const std::string& folder) {
    const std::string file = table.text("file");
    requirePlain(table, "file", file, "_-./");
    const std::string top = file.substr(0, file.find('/'));
    if ((top != "include" && top != "src" && top != "demo" && top != "lab") ||
        contains(file, "..") || !(file.ends_with(".cpp") || file.ends_with(".hpp"))) {
        table.fail("file",
                   "a task's file must be a .cpp or .hpp file in include/, src/, demo/ or lab/");
    }
    return folder + "/" + file;
}

Body readBody(const TomlTable& table, const std::string& folder) {
    table.allowOnly({"function", "file", "contract"});
    requirePlain(table, "function", table.text("function"), "_");
    return {table.text("function"), readTaskFile(table, folder), normalized(table.text("contract")),
            table.placeOf("function")};
}

Body readPart(const TomlTable& table, const std::string& folder) {
    table.allowOnly({"fence", "file", "stubs"});
    requirePlain(table, "fence", table.text("fence"), "_-");
    return {table.text("fence"), readTaskFile(table, folder), "", table.placeOf("fence"),
            table.has("stubs") ? table.texts("stubs") : std::vector<std::string>{}};
}

void readFences(const TomlTable& table, const Lab& lab, Task& task) {
    if (table.has("body") || table.has("part")) {
        task.bodies.clear();
    }
    for (const TomlTable& body : table.tables("body")) {
        task.bodies.push_back(readBody(body, lab.folder));
    }
    for (const TomlTable& part : table.tables("part")) {
        task.bodies.push_back(readPart(part, lab.folder));
    }
}

void readKind(const TomlTable& table, const Lab& lab, Task& task) {
    task.kind = lab.project ? Task::Kind::Stage : task.kind;
    if (table.has("kind")) {
        task.kind = static_cast<Task::Kind>(choiceOf(table, "kind", kKinds));
    }
    if ((task.kind == Task::Kind::Stage) != lab.project.has_value()) {
        table.fail("kind", "a project has stages, and a lab has the other kinds of task");
    }
    if (task.kind == Task::Kind::Catch &&
        std::ranges::count(lab.tasks, task.kind, &Task::kind) > 1) {
        table.fail("kind", "a lab can have only one task of this kind");
    }
}

void readSuites(const TomlTable& table, Task& task) {
    if (task.kind == Task::Kind::Catch) {
        return;  // its tests are the learner's
    }
    task.tests = task.tests.empty() || table.has("tests") ? table.texts("tests") : task.tests;
    if (task.tests.empty()) {
        table.fail("tests", "a task needs at least one suite of tests");
    }
    for (const std::string& suite : task.tests) {
        requirePlain(table, "tests", suite, "-");
    }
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
    table.allowOnly({"id", "title", "kind", "points", "hours", "needs", "tests", "contract",
                     "hints", "visibility", "body", "part"});
    const std::string id = table.text("id");
    requirePlain(table, "id", id, "-");
    const auto known = std::ranges::find(lab.tasks, id, &Task::id);
    const bool isNew = known == lab.tasks.end();
    if (isNew && !lab.project && table.tables("body").empty() && table.tables("part").empty()) {
        table.fail("id",
                   "'" + id + "' is a new task, so it needs a [[task.body]] or a [[task.part]]");
    }
    Task& task = isNew ? lab.tasks.emplace_back(Task{.id = id}) : *known;

    const auto wants = [&](const char* key) { return isNew || table.has(key); };
    task.title = wants("title") ? table.text("title") : task.title;
    task.points = wants("points") ? table.integer("points", 0, 1000) : task.points;
    task.hours = wants("hours") ? table.number("hours") : task.hours;
    task.contract = table.has("contract") ? normalized(table.text("contract")) : task.contract;
    task.hints = wants("hints") ? table.texts("hints") : task.hints;
    if (table.has("needs")) {
        readNeeds(table, lab, task);
    }
    readKind(table, lab, task);
    readVisibility(table, "visibility", task.visibility);
    readFences(table, lab, task);
    readSuites(table, task);
}

void readInto(Lab& lab, const fs::path& path) {
    const TomlTable table = TomlTable::load(path, kManifestFormat);
    table.allowOnly({"format", "title", "brief", "solutions", "hidden_visibility", "after",
                     "uses_eddy", "extension", "questions", "task"});
    if (lab.tasks.empty()) {  // these are the course's to say
        lab.partialCredit = table.integer("format", 1, kManifestFormat) > 1;
        if (table.has("after")) {
            lab.project = Project{table.integer("after", 1, 99), table.flag("uses_eddy")};
        }
    }
    lab.title = lab.title.empty() || table.has("title") ? table.text("title") : lab.title;
    lab.brief = table.has("brief") ? normalized(table.text("brief")) : lab.brief;
    lab.solutions = table.has("solutions") ? table.flag("solutions") : lab.solutions;
    lab.extension = table.has("extension") ? table.text("extension") : lab.extension;
    lab.questions = table.has("questions") ? table.texts("questions") : lab.questions;
    readVisibility(table, "hidden_visibility", lab.hiddenVisibility);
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

std::string Task::kindName() const {
    return kKinds.at(static_cast<std::size_t>(kind));
}

std::string Lab::name() const {
    return project ? "project" + fs::path{folder}.filename().string().substr(2)
                   : "lab-" + twoDigits(number);
}

std::string Lab::heading() const {
    return (project ? "Project" : "Lab " + twoDigits(number)) + ": " + title;
}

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
