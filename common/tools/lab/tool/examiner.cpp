#include "lab/tool/examiner.hpp"

#include <span>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {

bool Examiner::accepts(int edition) const {
    return editions_.usual().course.overrides().allow(edition, editions_.usual().lab.number);
}

Grader& Examiner::graderOf(int edition) {
    const LabEditions::Edition& chosen = editions_.at(edition);
    try {
        return graders_.try_emplace(edition, chosen.course, chosen.lab.number, cache_, progress_)
            .first->second;
    } catch (const LabError& error) {
        throw LabError{"in edition " + std::to_string(edition) + ", " + error.what()};
    }
}

Grade Examiner::refused(const std::string& reason) const {
    return Grade::refused(editions_.usual().lab, editions_.usual().course.edition(), reason);
}

// All of them first: a broken one must show before any score.
std::vector<Grader*> Examiner::gradersFor(const fs::path& submission, std::string& refusal) {
    std::vector<int> candidates;
    try {
        candidates = editions_.candidatesFor(submission);
    } catch (const std::runtime_error& error) {
        refusal = error.what();
    }
    std::vector<Grader*> graders;
    for (const int edition : candidates) {
        if (accepts(edition)) {
            graders.push_back(&graderOf(edition));
        } else {
            refusal = editions_.usual().course.overrides().objectionTo(edition);
        }
    }
    return graders;
}

void Examiner::prepareFor(const fs::path& submission) {
    std::string refusal;
    gradersFor(submission, refusal);
}

Grade Examiner::grade(const fs::path& submission, const std::function<void(const Grade&)>& soFar) {
    std::string refusal;
    const std::vector<Grader*> graders = gradersFor(submission, refusal);
    if (graders.empty()) {
        return refused(refusal);
    }

    // Work for one edition seldom passes in another. In a tie the oldest stays, since the first
    // release made most of the hand-ins that have no record.
    Grade best = graders.front()->grade(submission, soFar);
    for (const Grader* grader : std::span{graders}.subspan(1)) {
        soFar(best);
        const Grade other = grader->grade(submission);
        best = functionsPassed(other) > functionsPassed(best) ? other : best;
    }
    best.guessed = graders.size() > 1;
    return best;
}

/// Points would not do, for editions may weigh the same work differently.
std::size_t Examiner::functionsPassed(const Grade& grade) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < grade.verdicts.size(); ++i) {
        count += grade.verdicts[i].passed() ? labOf(grade).tasks[i].bodies.size() : 0;
    }
    return count;
}

}  // namespace eddy::lab
