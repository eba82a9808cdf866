#include "lab/tool/handout.hpp"

#include <sstream>

namespace eddy::lab {
namespace {

void writeTitle(std::ostream& page, const Lab& lab) {
    page << "# Lab " << twoDigits(lab.number) << ": " << lab.title << "\n\n";
}

void writeTaskTable(std::ostream& page, const Lab& lab) {
    page << "| Task | What | Points | Hours | Needs |\n|---|---|---|---|---|\n";
    for (const Task& task : lab.tasks) {
        page << "| " << task.id << " | " << task.title << " | " << task.points << " | "
             << task.hours << " | " << joined(task.needs, ", ") << " |\n";
    }
}

void writeExtension(std::ostream& page, const Lab& lab) {
    if (!lab.extension.empty()) {
        page << "\n## Extension\n\nThis has no published answer, and the grader gives it no "
                "points.\n\n"
             << prefixed("", lab.extension);
    }
}

}  // namespace

std::string handout(const Lab& lab, bool hasLesson) {
    std::ostringstream page;
    writeTitle(page, lab);
    if (hasLesson) {
        page << "Read [the lesson](" << lab.folder
             << "/README.md) and stop before \"The code\", which leads to the answers.\n\n";
    }
    page << R"(```sh
make check     # how each task stands, and what to do next
make hint      # when you are stuck
make submit    # the zip to hand in
```

Each task is a few function bodies. Write yours between the two `// lab:` comments, in place of
`EDDY_TODO`, and keep those comments. The class's header has all the state that you need. You may
add helper functions and includes elsewhere in the same file; changes to other files are not graded.

`make help` lists the other commands. See also [how labs work](docs/labs.md) and
[debugging a reactor](docs/debugging.md).

## Tasks

)";
    writeTaskTable(page, lab);
    for (const Task& task : lab.tasks) {
        page << "\n### " << task.id << ": " << task.title << "\n";
        for (const Body& body : task.bodies) {
            page << "\n`" << body.function << "`, in [" << fs::path{body.file}.filename().string()
                 << "](" << body.file << "):\n\n"
                 << body.contract;
        }
    }
    writeExtension(page, lab);
    return page.str();
}

std::string overview(const Lab& lab) {
    std::ostringstream page;
    writeTitle(page, lab);
    writeTaskTable(page, lab);
    writeExtension(page, lab);
    if (!lab.questions.empty()) {
        page << "\n## Oral questions\n\n" << prefixed("- ", joined(lab.questions, "\n"));
    }
    return page.str();
}

}  // namespace eddy::lab
