// eddy-lab: makes workspaces, and grades what comes back.

#include <unistd.h>

#include <iostream>

#include <CLI/CLI.hpp>

#include "lab/core/lab_error.hpp"
#include "lab/tool/autograder.hpp"
#include "lab/tool/classroom.hpp"
#include "lab/tool/export.hpp"
#include "lab/tool/handout.hpp"
#include "lab/tool/report.hpp"
#include "lab/tool/start.hpp"

namespace eddy::lab {
namespace {

/// A workspace of format 1 carries none of its instructor's changes, and only names their folder.
fs::path changesOf(const Workspace& workspace) {
    const fs::path& named = workspace.origin().overrides;
    if (std::error_code error; !named.empty() && !is_directory(named, error)) {
        throw LabError{
            "this workspace needs its instructor's changes. Ask for a new handout, and add "
            "HANDOUT=its/folder"};
    }
    return named.empty() ? workspace.root() : named;
}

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
    std::string roster;
    std::string column;
    std::size_t jobs = 1;
    std::string base = "own";
    std::optional<int> edition;
    bool solved = false;
    bool github = false;

    Course course() const { return courseWith(overrides); }

    /// The course as it was for `workspace`, unless --overrides says otherwise.
    Course courseOf(const Workspace& workspace) const {
        Course course = courseWith(overrides.empty() ? changesOf(workspace) : fs::path{overrides});
        course.serveStudentOf(workspace.origin().labNumber());
        // Only --edition takes a workspace back.
        return course.inEdition(
            edition.value_or(std::max(course.edition(), workspace.origin().edition)));
    }

    Course courseWith(const fs::path& changes) const {
        Course course{fs::canonical("/proc/self/exe"), changes, edition};
        if (!edition && course.edition() < course.currentEdition()) {
            std::cerr << "The overrides keep the class on edition " << course.edition()
                      << ". To move on, put changes for the current edition in "
                      << (changes / Overrides::folderName(course.currentEdition())).string()
                      << "/.\n";
        }
        return course;
    }

    LabEditions labEditions() const {
        const Course usual = course();
        return {usual, usual.labNumber(lab), edition};
    }

    std::string outputOr(const std::string& name) const { return output.empty() ? name : output; }
};

/// A workspace that lacked the instructor's changes could not be graded.
void requireAllowed(const Course& course, int number) {
    if (!course.overrides().allow(course.edition(), number)) {
        throw LabError{course.overrides().objectionTo(course.edition())};
    }
}

void start(const Arguments& given) {
    const Course course = given.course();
    const int number = course.labNumber(given.lab);
    requireAllowed(course, number);
    const std::optional<Workspace> earlier =
        given.input.empty() ? std::nullopt : std::optional{Workspace{given.input}};
    if (earlier && earlier->lab().number >= number) {
        throw LabError{given.input + " is not a workspace for an earlier lab"};
    }
    startLab(course, number, given.outputOr(course.lab(number).name()),
             {given.solved, given.github, earlier ? &*earlier : nullptr}, std::cout);
}

void next(const Arguments& given) {
    const Workspace workspace{given.input};
    const Course course = given.courseOf(workspace);
    const int number = workspace.lab().number + 1;
    if (workspace.lab().project || !course.hasLab(number)) {
        throw LabError{workspace.lab().project ? "no lab follows a project"
                                               : "that was the last lab"};
    }
    if (given.base != "own" && course.withholds(number - 1)) {
        throw LabError{
            "the answers to this lab are not out. When your instructor hands out the next one, add "
            "HANDOUT=its/folder"};
    }
    requireAllowed(course, number);
    const fs::path beside =
        canonical(workspace.root()).parent_path() / ("lab-" + twoDigits(number));
    startLab(course, number, given.outputOr(beside),
             {.workflow = workspace.given().contains(kWorkflowFile),
              .earlier = given.base == "own" ? &workspace : nullptr},
             std::cout);
}

void update(const Arguments& given) {
    const Workspace workspace{given.input};
    const Course course = given.courseOf(workspace);
    requireAllowed(course, workspace.origin().labNumber());
    updateLab(course, workspace, std::cout);
}

void sayIfUnguarded() {
    if (!hasSandbox()) {
        std::cerr << "There is no working bubblewrap here, so students' code can use the network, "
                     "and read "
                  << (::geteuid() == 0 ? "any file that everyone may read"
                                       : "and change your files")
                  << ". Install it, or grade in a container.\n";
    }
}

void grade(const Arguments& given) {
    sayIfUnguarded();
    Examiner examiner{given.labEditions(), given.cache, std::cerr};
    if (!given.csv.empty()) {
        gradeClass(examiner,
                   {given.input, given.csv, given.only, given.roster, given.column, given.jobs},
                   std::cout);
        return;
    }
    const auto save = [&](const Grade& soFar) {
        if (!given.json.empty()) {
            writeFile(given.json, jsonReport(examiner.labOf(soFar), soFar));
        }
    };
    const Grade result = examiner.grade(given.input, save);
    save(result);
    std::cout << textReport(examiner.labOf(result), result);
    if (contains(result.refusal, "two copies") && fs::is_directory(given.input)) {
        std::cerr << "If that folder is a whole class, add --csv FILE.\n";
    }
}

void prepare(const Arguments& given) {
    sayIfUnguarded();
    Examiner examiner{given.labEditions(), given.cache, std::cerr};
    for (const auto& [number, edition] : examiner.editions().all()) {
        if (given.edition.value_or(number) != number) {
            continue;
        }
        if (examiner.accepts(number)) {
            const Lab& lab = examiner.graderOf(number).lab();
            std::cout << (lab.project ? "The stages are built"
                                      : "The reference scores " + std::to_string(lab.points()))
                      << ", so the grader is ready for edition " << number << ".\n";
        } else {
            std::cout << "Hand-ins of edition " << number
                      << " will be refused: " << edition.course.overrides().objectionTo(number)
                      << ".\n";
        }
    }
}

void gradescope(const Arguments& given) {
    const Course course = given.course();
    const int number = course.labNumber(given.lab);
    const std::string zip = given.outputOr("autograder-" + twoDigits(number) + ".zip");
    writeAutograder(course, number, zip);
    std::cout << "Upload " << zip << " to Gradescope as the assignment's autograder.\n";
}

void exportWork(const Arguments& given) {
    exportClass(given.labEditions(), given.input, given.output, std::cout);
}

void show(const Arguments& given) {
    const Course course = given.course();
    const int number = course.labNumber(given.lab);
    requireAllowed(course, number);
    std::cout << overview(course.lab(number));
}

void addCommands(CLI::App& app, Arguments& given) {
    const auto command = [&](const char* name, const char* help, void (*action)(const Arguments&)) {
        CLI::App* added =
            app.add_subcommand(name, help)->callback([&given, action] { action(given); });
        added->add_option("--overrides", given.overrides,
                          "An instructor's folder of changes, or a handout made with one");
        return added;
    };
    const auto forLab = [&given](CLI::App* added) {
        added->add_option("LAB", given.lab, "The lab's number, or the project's name")->required();
        return added;
    };
    const auto withInput = [&given](CLI::App* added, const char* name, const char* help) {
        added->add_option(name, given.input, help)->required()->check(CLI::ExistingPath);
        return added;
    };
    constexpr const char* kCacheHelp = "Where to keep the built reference";
    constexpr const char* kAssumedHelp = "The edition of hand-ins that do not record their own";
    const auto withEdition = [&given](CLI::App* added, const char* help) {
        return added->add_option("--edition", given.edition, help);
    };
    // make puts EDITION=1 in the environment, so that works with the first release's Makefile too.
    const auto forWorkspace = [&withEdition](CLI::App* added) {
        withEdition(added, "The edition of the labs, if not the newest")->envname("EDITION");
        return added;
    };

    const auto forStudent = [&](CLI::App* added) {
        added->get_option("--overrides")->envname("HANDOUT");
        return forWorkspace(added);
    };

    CLI::App* added = forWorkspace(forLab(command("start", "Make a workspace", start)));
    added->add_option("DIR", given.output, "A new folder; lab-NN if not given");
    added->add_flag("--solved", given.solved, "Fill in the reference");
    added->add_flag("--github", given.github, "Add a GitHub Actions workflow that runs the check");
    added->add_option("--from", given.input, "An earlier lab's workspace, to build on its work");

    added = withInput(forStudent(command("next", "Make the lab that follows a workspace's", next)),
                      "WORKSPACE", "");
    added->add_option("DIR", given.output,
                      "A new folder; lab-NN beside the workspace if not given");
    added->add_option("--base", given.base, "Whose earlier work to build on")
        ->check(CLI::IsMember({"own", "reference"}));

    withInput(forStudent(command("update", "Bring this course's files into a workspace", update)),
              "DIR", "");

    added =
        withInput(forLab(command("grade", "Grade one submission, or a class", grade)), "SUBMISSION",
                  "A folder or an archive; with --csv, a folder or a zip of them");
    CLI::Option* json = added->add_option("--json", given.json, "Write Gradescope's results here");
    CLI::Option* csv = added->add_option("--csv", given.csv, "Write a row for each student here");
    added->add_option("--only", given.only, "Regrade this student alone")
        ->needs(csv->excludes(json));
    CLI::Option* roster =
        added
            ->add_option(
                "--roster", given.roster,
                "Canvas's gradebook or Moodle's worksheet, to write to --csv with the marks")
            ->check(CLI::ExistingFile)
            ->needs(csv);
    added
        ->add_option("--column", given.column,
                     "The roster's assignment, if it is not named after the lab")
        ->needs(roster);
    added->add_option("--jobs", given.jobs, "How many students to grade at once")
        ->check(CLI::Range(1, 256));
    added->add_option("--cache", given.cache, kCacheHelp);
    withEdition(added, kAssumedHelp);

    added = forLab(command("prepare", "Build the reference for grading, and test it", prepare));
    added->add_option("--cache", given.cache, kCacheHelp);
    withEdition(added, "Prepare this edition alone");

    forLab(command("gradescope", "Make Gradescope's autograder zip", gradescope))
        ->add_option("ZIP", given.output, "autograder-NN.zip if not given");

    added = withInput(
        forLab(command("export", "Write students' work and the base code, for MOSS or JPlag",
                       exportWork)),
        "SUBMISSIONS", "A folder or a zip of hand-ins");
    added->add_option("DIR", given.output, "Where to write them")->required();
    withEdition(added, kAssumedHelp);

    withEdition(forLab(command("show", "Print a lab's tasks, extension and oral questions", show)),
                "The edition of the labs, if not the newest");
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
