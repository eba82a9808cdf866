#pragma once

#include <ostream>

#include "lab/core/verdict.hpp"
#include "lab/tool/course.hpp"

namespace eddy::lab {

/// Where builds of the reference are kept unless the user says otherwise.
fs::path defaultCache();

/// A lab with everything compiled, on which single files can be swapped and tested.
class Bench {
public:
    /// Builds the lab under `cache`, unless it is already there.
    Bench(const Course& course, const Lab& lab, const fs::path& cache, std::ostream& progress);

    /// Compiles and links the tests in `folder`, with `files` in place of the reference's.
    Ending build(const Files& files, const fs::path& folder, Duration time) const;

    /// Runs tests that `build` has put in `folder`.
    Verdict run(const Task& task, const fs::path& folder, Duration time) const;

    Verdict runReference(const Task& task) const { return run(task, root_ / "build", kTestTime); }

private:
    void compile(const Files& kit) const;

    std::string compiler_;
    fs::path root_;
};

}  // namespace eddy::lab
