// eddy-lab: makes workspaces, and grades what comes back.

#include <iostream>

#include <CLI/CLI.hpp>

#include "lab/core/lab_error.hpp"
#include "lab/tool/classroom.hpp"
#include "lab/tool/handout.hpp"
#include "lab/tool/report.hpp"
#include "lab/tool/start.hpp"

namespace eddy::lab {
namespace {

/// Whatever the command line gave. Each command uses a few.
struct Arguments {
    std::string lab;
    std::string input;
    std::string output;
    std::string overrides;
    std::string cache = defaultCache();
    std::string json;
    std::string csv;
    std::string only;
    std::string base = "own";
    bool solved = false;
    bool github = false;

    Course course() const { return {fs::canonical("/proc/self/exe"), overrides}; }

    /// The course as it was for `workspace`, unless --overrides says otherwise.
    Course courseOf(const Workspace& workspace) const {
        return {fs::canonical("/proc/self/exe"),
                overrides.empty() ? workspace.origin().overrides : fs::path{overrides}};
    }

    std::string outputOr(const std::string& name) const { return output.empty() ? name : output; }
};

void start(const Arguments& given) {
    const Course course = given.course();
    const int number = course.labNumber(given.lab);
    const std::optional<Workspace> earlier =
        given.input.empty() ? std::nullopt : std::optional{Workspace{given.input}};
    if (earlier && earlier->lab().number >= number) {
        throw LabError{given.input + " is not a workspace for an earlier lab"};
    }
    startLab(course, number, given.outputOr("lab-" + twoDigits(number)),
             {given.solved, given.github, earlier ? &*earlier : nullptr}, std::cout);
}

void next(const Arguments& given) {
    const Workspace workspace{given.input};
    const Course course = given.courseOf(workspace);
    const int number = workspace.lab().number + 1;
    if (!course.hasLab(number)) {
        throw LabError{"that was the last lab"};
    }
    const fs::path beside =
        canonical(workspace.root()).parent_path() / ("lab-" + twoDigits(number));
    startLab(course, number, given.outputOr(beside),
             {.workflow = workspace.given().contains(kWorkflowFile),
              .earlier = given.base == "own" ? &workspace : nullptr},
             std::cout);
}

void update(const Arguments& given) {
    const Workspace workspace{given.input};
    updateLab(given.courseOf(workspace), workspace, std::cout);
}

void grade(const Arguments& given) {
    const Course course = given.course();
    Grader grader{course, course.labNumber(given.lab), given.cache, std::cerr};
    if (!given.csv.empty()) {
        gradeClass(grader, {given.input, given.csv, given.only}, std::cout);
        return;
    }
    const auto save = [&](const Grade& soFar) {
        if (!given.json.empty()) {
            writeFile(given.json, jsonReport(grader.lab(), soFar));
        }
    };
    const Grade result = grader.grade(given.input, save);
    save(result);
    std::cout << textReport(grader.lab(), result);
    if (contains(result.refusal, "two copies") && fs::is_directory(given.input)) {
        std::cerr << "If that folder is a whole class, add --csv FILE.\n";
    }
}

void prepare(const Arguments& given) {
    const Course course = given.course();
    const Grader grader{course, course.labNumber(given.lab), given.cache, std::cerr};
    std::cout << "The reference scores " << grader.lab().points() << ", so the grader is ready.\n";
}

void gradescope(const Arguments& given) {
    const Course course = given.course();
    const int number = course.labNumber(given.lab);
    const std::string zip = given.outputOr("autograder-" + twoDigits(number) + ".zip");
    writeAutograder(course, number, zip);
    std::cout << "Upload " << zip << " to Gradescope as the assignment's autograder.\n";
}

void exportLines(const Arguments& given) {
    const Course course = given.course();
    exportOwnLines(course, course.labNumber(given.lab), given.input, given.output, std::cout);
}

void show(const Arguments& given) {
    const Course course = given.course();
    std::cout << overview(course.lab(course.labNumber(given.lab)));
}

void addCommands(CLI::App& app, Arguments& given) {
    const auto command = [&](const char* name, const char* help, void (*action)(const Arguments&)) {
        CLI::App* added =
            app.add_subcommand(name, help)->callback([&given, action] { action(given); });
        added->add_option("--overrides", given.overrides, "An instructor's folder of changes");
        return added;
    };
    const auto forLab = [&given](CLI::App* added) {
        added->add_option("LAB", given.lab, "The lab's number")->required();
        return added;
    };
    const auto withInput = [&given](CLI::App* added, const char* name, const char* help) {
        added->add_option(name, given.input, help)->required()->check(CLI::ExistingPath);
        return added;
    };
    constexpr const char* kCacheHelp = "Where to keep the built reference";

    CLI::App* added = forLab(command("start", "Make a workspace", start));
    added->add_option("DIR", given.output, "A new folder; lab-NN if not given");
    added->add_flag("--solved", given.solved, "Fill in the reference");
    added->add_flag("--github", given.github, "Add a GitHub Actions workflow that runs the check");
    added->add_option("--from", given.input, "An earlier lab's workspace, to build on its work");

    added = withInput(command("next", "Make the lab that follows a workspace's", next), "WORKSPACE",
                      "");
    added->add_option("DIR", given.output,
                      "A new folder; lab-NN beside the workspace if not given");
    added->add_option("--base", given.base, "Whose earlier work to build on")
        ->check(CLI::IsMember({"own", "reference"}));

    withInput(command("update", "Bring this course's files into a workspace", update), "DIR", "");

    added = withInput(forLab(command("grade", "Grade one submission, or a class", grade)),
                      "SUBMISSION", "A folder or a zip; with --csv, a folder of them");
    CLI::Option* json = added->add_option("--json", given.json, "Write Gradescope's results here");
    CLI::Option* csv = added->add_option("--csv", given.csv, "Write a row for each student here");
    added->add_option("--only", given.only, "Regrade this student alone")
        ->needs(csv->excludes(json));
    added->add_option("--cache", given.cache, kCacheHelp);

    forLab(command("prepare", "Build the reference for grading, and test it", prepare))
        ->add_option("--cache", given.cache, kCacheHelp);
    forLab(command("gradescope", "Make Gradescope's autograder zip", gradescope))
        ->add_option("ZIP", given.output, "autograder-NN.zip if not given");
    withInput(
        forLab(command("export", "Write students' own lines, for MOSS or JPlag", exportLines)),
        "SUBMISSIONS", "A folder of hand-ins")
        ->add_option("DIR", given.output, "Where to write them")
        ->required();
    forLab(command("show", "Print a lab's tasks, extension and oral questions", show));
}

}  // namespace
}  // namespace eddy::lab

int main(int argc, char** argv) {
    CLI::App app{"Eddy's labs: workspaces for learners, and grading for instructors", "eddy-lab"};
    try {
        eddy::lab::Arguments given;
        eddy::lab::addCommands(*app.require_subcommand(1), given);
        app.parse(argc, argv);
        return EXIT_SUCCESS;
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        std::cerr << "eddy-lab: " << error.what() << " (see --help)\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << "eddy-lab: " << error.what() << "\n";
        return EXIT_FAILURE;
    }
}
