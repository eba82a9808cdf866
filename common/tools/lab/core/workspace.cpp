#include "lab/core/workspace.hpp"

#include <nlohmann/json.hpp>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/core/toml_table.hpp"

namespace eddy::lab {
namespace {

using Json = nlohmann::json;

/// It covers workspace.toml and everything under .eddy/. Format 2 added the edition record.
constexpr int kWorkspaceFormat = 2;
constexpr const char* kOriginFile = "workspace.toml";
constexpr const char* kGivenFile = ".eddy/given.json";

int readEdition(const fs::path& root) {
    const fs::path file = root / EditionRecord::kFile;
    return EditionRecord::parse(file, readFile(file)).edition;
}

Origin readOrigin(const fs::path& root) {
    if (!exists(root / kOriginFile)) {
        throw LabError{root.string() + " is not a lab workspace: it has no " + kOriginFile};
    }
    const TomlTable table = TomlTable::load(root / kOriginFile, kWorkspaceFormat);
    table.allowOnly({"format", "lab", "tool", "overrides"});
    const std::string name = table.text("lab");
    if (name.find_first_not_of("0123456789") != 2 || contains(name, "/")) {
        table.fail("lab", "'" + name + "' is not a lab's name, such as 03-spin-rebuild");
    }
    const bool hasRecord = table.integer("format", 1, kWorkspaceFormat) > 1;
    return {"chapters/" + name, table.text("tool"),
            table.has("overrides") ? table.text("overrides") : "",
            hasRecord ? readEdition(root) : kFirstEdition};
}

}  // namespace

Given Given::of(std::string_view text) {
    const std::string plain = normalized(text);
    return {fingerprint(plain), fingerprint(frameOf(plain))};
}

Workspace::Workspace(fs::path root) : root_{std::move(root)}, origin_{readOrigin(root_)} {}

void Workspace::record(const fs::path& root, const Origin& origin, const Files& files) {
    Json all;
    for (const auto& [path, text] : files) {
        const Given given = Given::of(text);
        all[path] = {{"whole", given.whole}, {"frame", given.frame}};
    }
    writeFile(root / kGivenFile, all.dump(1) + "\n");
    writeFile(root / EditionRecord::kFile,
              EditionRecord{origin.edition, origin.labNumber()}.text());
    writeFile(
        root / kOriginFile,
        "format = " + std::to_string(kWorkspaceFormat) +
            "\nlab = " + tomlString(fs::path{origin.folder}.filename()) +
            "\n\n# Only `make next` and `make update` use this. Change it if the course moves."
            "\ntool = " +
            tomlString(origin.tool) + "\n");
}

Lab Workspace::lab() const {
    return readLab(origin_.folder, root_ / origin_.folder / "lab.toml",
                   root_ / ".eddy/overrides.toml");
}

std::set<std::string> Workspace::ownFiles() const {
    const Lab own = lab();
    std::set<std::string> files = own.taskFiles();
    if (own.project && is_directory(root_ / Project::kFolder)) {
        for (const auto& item : fs::recursive_directory_iterator{root_ / Project::kFolder}) {
            if (Project::isSource(item)) {
                files.insert(item.path().lexically_relative(root_));
            }
        }
    }
    return files;
}

std::optional<std::string> Workspace::read(const std::string& file) const {
    return is_regular_file(root_ / file) ? std::optional{normalized(readFile(root_ / file))}
                                         : std::nullopt;
}

std::map<std::string, Given> Workspace::given() const {
    std::map<std::string, Given> all;
    try {
        const Json record = Json::parse(readFile(root_ / kGivenFile));
        for (const auto& [path, entry] : record.items()) {
            all[path] = {entry.at("whole"), entry.at("frame")};
        }
    } catch (const Json::exception& error) {
        throw LabError{(root_ / kGivenFile).string() + " is damaged: " + error.what()};
    }
    return all;
}

void Workspace::writeCompileCommands() const {
    std::vector<std::string> command = splitLines(readFile(root_ / ".eddy/flags"));
    command.insert(command.begin(), "c++");
    command.insert(command.end(), {"-include", "common/tools/lab/workspace/prelude.hpp", "-c"});
    Json entries = Json::array();
    std::set<std::string> paths = ownFiles();
    for (const auto& [path, unused] : given()) {
        paths.insert(path);
    }
    for (const std::string& path : paths) {
        if (path.ends_with(".cpp") && !path.starts_with(".eddy/")) {
            Json arguments = command;
            arguments.push_back(path);
            entries.push_back({{"directory", canonical(root_).string()},
                               {"file", path},
                               {"arguments", arguments}});
        }
    }
    writeFile(root_ / "compile_commands.json",
              entries.dump(1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace eddy::lab
