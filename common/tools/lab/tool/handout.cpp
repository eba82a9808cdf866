#include "lab/tool/handout.hpp"

#include <algorithm>
#include <sstream>

namespace eddy::lab {
namespace {

constexpr const char* kCommands = R"(```sh
make check     # how each task stands, and what to do next
make hint      # when you are stuck
make submit    # the zip to hand in
```

)";

constexpr const char* kAboutBodies =
    R"(Each task is a few function bodies. Write yours between the two `// lab:` comments, in place of
`EDDY_TODO`, and keep those comments. The class's header has all the state that you need. You may
add helper functions and includes elsewhere in the same file; changes to other files are not graded.
)";

constexpr const char* kAboutParts =
    R"(A task says what must be true, and the design is yours. Write between each pair of `// lab:`
comments, and keep those comments: your private state and helpers in the header, and your code in
place of each `EDDY_TODO`. You may add includes. Changes to other files are not graded.

The comments in a task's headers are part of its contract. Each test earns its share of the points.
)";

constexpr const char* kAboutProjects =
    R"(Write your server in `src/`, which starts empty. Every `.cpp` file there is compiled into
`build/server`, and `make serve` runs that. The tests know it only from outside. Take the stages in
order; each test earns its share of its stage's points.
)";

constexpr const char* kAboutCatching =
    R"(Your tests run on the right version of this code, and then on wrong ones that you cannot read. Each
wrong version that fails a test of yours earns its share. `make check` gives the symptoms of those
that you have missed. [Writing tests](docs/labs.md#writing-tests) has the tools.
)";

void writeTaskTable(std::ostream& page, const Lab& lab) {
    page << "| Task | Kind | What | Points | Hours | Needs |\n|---|---|---|---|---|---|\n";
    for (const Task& task : lab.tasks) {
        page << "| " << task.id << " | " << task.kindName() << " | " << task.title << " | "
             << task.points << " | " << task.hours << " | " << joined(task.needs, ", ") << " |\n";
    }
}

void writeExtension(std::ostream& page, const Lab& lab) {
    if (!lab.extension.empty()) {
        page << "\n## Going further\n\nThis has no published answer, and the grader gives it no "
                "points.\n\n"
             << prefixed("", lab.extension);
    }
}

std::string linkTo(const std::string& file) {
    return "[" + fs::path{file}.filename().string() + "](" + file + ")";
}

void writeTask(std::ostream& page, const Task& task) {
    page << "\n### " << task.id << ": " << task.title << "\n";
    std::vector<std::string> links;
    for (const Body& body : task.bodies) {
        if (body.stubs && std::ranges::count(links, linkTo(body.file)) == 0) {
            links.push_back(linkTo(body.file));
        }
    }
    const bool namesTests = !links.empty() && !task.tests.empty();
    page << (links.empty() ? "" : "\nWrite in " + joined(links, ", ") + ".\n")
         << (namesTests ? "`build/lab-tests -ts=" + joined(task.tests, ",") + "` runs its tests.\n"
                        : "")
         << (task.contract.empty() ? "" : "\n" + task.contract)
         << (task.kind == Task::Kind::Catch ? "\n" + std::string{kAboutCatching} : "");
    for (const Body& body : task.bodies) {
        if (!body.stubs) {
            page << "\n`" << body.function << "`, in " << linkTo(body.file) << ":\n\n"
                 << body.contract;
        }
    }
}

const char* aboutTasksOf(const Lab& lab) {
    if (lab.project) {
        return kAboutProjects;
    }
    return lab.tasks.front().bodies.front().stubs ? kAboutParts : kAboutBodies;
}

}  // namespace

std::string handout(const Lab& lab, bool hasLesson) {
    std::ostringstream page;
    page << "# " << lab.heading() << "\n\n";
    if (hasLesson) {
        page << "Read [the lesson](" << lab.folder
             << "/README.md) and stop before \"The code\", which leads to the answers.\n\n";
    }
    page << kCommands << aboutTasksOf(lab)
         << "`make help` lists the other commands. See also [how labs work](docs/labs.md) and\n"
            "[debugging a reactor](docs/debugging.md).\n\n"
         << (lab.brief.empty() ? "" : lab.brief + "\n") << (lab.project ? "## Stages" : "## Tasks")
         << "\n\n";
    writeTaskTable(page, lab);
    for (const Task& task : lab.tasks) {
        writeTask(page, task);
    }
    writeExtension(page, lab);
    return page.str();
}

std::string overview(const Lab& lab) {
    std::ostringstream page;
    page << "# " << lab.heading() << "\n\n";
    writeTaskTable(page, lab);
    writeExtension(page, lab);
    if (!lab.questions.empty()) {
        page << "\n## Oral questions\n\n" << prefixed("- ", joined(lab.questions, "\n"));
    }
    return page.str();
}

}  // namespace eddy::lab
