#include "lab/tool/carry.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/tool/trial.hpp"

namespace eddy::lab {
namespace {

/// A function that the learner wrote.
struct Answer {
    Body body;
    /// Nothing if they removed its fence.
    std::optional<std::string> lines;
    std::string fate = "this edition has no such function here";
    bool carried = false;
};

void addBodies(const Lab& lab, std::vector<Body>& bodies) {
    for (const Task& task : lab.tasks) {
        bodies.insert(bodies.end(), task.bodies.begin(), task.bodies.end());
    }
}

/// The functions of every lab up to `number`.
std::vector<Body> bodiesUpTo(const Course& course, int number) {
    std::vector<Body> bodies;
    for (int each = std::min(number, 1); each <= number; ++each) {
        addBodies(course.lab(each), bodies);
    }
    return bodies;
}

std::vector<Answer> answersIn(const Workspace& workspace, const Course& course) {
    const int number = workspace.origin().labNumber();
    Files earlier;
    for (int each = 1; each < number; ++each) {
        earlier.merge(course.chapter(each));
    }
    // The workspace knows its own lab best, since an instructor may have changed it.
    std::vector<Body> bodies = number > 1 ? bodiesUpTo(course, number - 1) : std::vector<Body>{};
    addBodies(workspace.lab(), bodies);
    std::map<std::string, Given> given = workspace.given();
    std::vector<Answer> answers;
    for (const Body& body : bodies) {
        const std::optional<std::string> own = workspace.read(body.file);
        if (!own || Given::of(*own).whole == given[body.file].whole) {
            continue;
        }
        const std::optional<std::string> lines = fenced(*own, body.function);
        if (!lines) {
            answers.push_back({body, lines, "its `// lab:` comments are missing"});
        } else if (!hasTodo(*lines) && lines != fenced(earlier[body.file], body.function)) {
            answers.push_back({body, lines});
        }
    }
    return answers;
}

/// The answers that belong in each of the new edition's files.
std::map<std::string, std::vector<Answer*>> placed(std::vector<Answer>& answers,
                                                   const std::vector<Body>& bodies) {
    std::map<std::string, std::vector<Answer*>> byFile;
    for (Answer& answer : answers) {
        const auto isNamesake = [&answer](const Body& body) {
            // A part's lines make no sense without its other parts.
            return answer.lines && !body.stubs && body.function == answer.body.function;
        };
        const auto same = std::ranges::find_if(bodies, [&](const Body& body) {
            return isNamesake(body) && body.contract == answer.body.contract;
        });
        if (same != bodies.end()) {
            byFile[same->file].push_back(&answer);
        } else if (std::ranges::any_of(bodies, isNamesake)) {
            answer.fate = "its contract has changed";
        }
    }
    return byFile;
}

/// `fresh`, with the helpers and includes of the learner's `file` if the course's frame is the
/// same.
std::string withOwnFrame(const Workspace& workspace, const std::string& file,
                         const std::string& fresh) {
    if (workspace.given()[file].frame != Given::of(fresh).frame) {
        return fresh;
    }
    std::string own = *workspace.read(file);
    for (const std::string& function : fenceNames(fresh)) {
        if (!fenced(own, function)) {
            return fresh;
        }
        own = withFenced(own, function, *fenced(fresh, function));
    }
    return own;
}

/// Puts all of `answers` into `text` if it then compiles, and otherwise none.
bool tryToCarry(Trial& trial, const std::string& path, const std::vector<Answer*>& answers,
                std::string& text) {
    std::string tried = text;
    for (const Answer* answer : answers) {
        tried = withFenced(tried, answer->body.function, *answer->lines);
    }
    const bool compiles = trial.compiles(path, tried);
    for (Answer* answer : answers) {
        answer->carried = compiles;
        answer->fate = compiles ? "it is in " + path : "it does not compile in " + path;
    }
    text = compiles ? tried : text;
    return compiles;
}

}  // namespace

Files carryAcrossEditions(const Workspace& from, const Course& course, int number, Files kit,
                          std::ostream& report) {
    if (from.origin().labNumber() == 0 && number > 0) {
        return kit;  // nothing builds on lab 0
    }
    std::vector<Answer> answers = answersIn(from, course.inEdition(from.origin().edition));
    // A lab need not stand on every earlier one, and stands on none of their extensions.
    std::vector<Body> bodies = bodiesUpTo(course, number);
    std::erase_if(bodies, [&kit](const Body& body) { return !kit.contains(body.file); });
    Trial trial{kit};
    for (const auto& [path, inFile] : placed(answers, bodies)) {
        report << "Trying your work in " << path << "\n" << std::flush;
        std::string text = withOwnFrame(from, inFile.front()->body.file, kit.at(path));
        if (!tryToCarry(trial, path, inFile, text)) {
            text = trial.compiles(path, text) ? text : kit.at(path);
            for (Answer* answer : inFile) {
                tryToCarry(trial, path, {answer}, text);
            }
        }
        kit[path] = text;
    }
    for (const Answer& answer : answers) {
        report << (answer.carried ? "carried      " : "NOT CARRIED  ") << answer.body.function
               << ", from " << answer.body.file << ": " << answer.fate << "\n";
    }
    return kit;
}

}  // namespace eddy::lab
