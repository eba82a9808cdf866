#pragma once

#include "../labs/lab_fixture.hpp"
#include "lab/tool/grader.hpp"
#include "lab/tool/kit.hpp"

namespace eddy::testing {

struct ProofFixture : LabFixture {
    /// The labs that LABS names, or all of them.
    std::vector<int> chosenLabs() const {
        std::istringstream names{environmentValue("LABS")};
        std::vector<int> numbers;
        for (std::string name; names >> name;) {
            numbers.push_back(course.labNumber(name));
        }
        for (int number = 0; names.str().empty() && course.hasLab(number); ++number) {
            numbers.push_back(number);
        }
        std::erase_if(numbers,
                      [this](int number) { return course.lab(number).project.has_value(); });
        return numbers;
    }

    /// The reference, with a stub in place of each task that `blank` picks.
    Files solvedExcept(lab::Lab lab, const std::function<bool(const lab::Task&)>& blank) const {
        std::erase_if(lab.tasks, std::not_fn(blank));
        return starterOf(lab, solved(lab.number));
    }
};

}  // namespace eddy::testing
