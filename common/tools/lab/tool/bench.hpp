#pragma once

#include <ostream>

#include "lab/core/test_binary.hpp"
#include "lab/tool/build_files.hpp"
#include "lab/tool/course.hpp"

namespace eddy::lab {

/// Where builds of the reference are kept unless the user says otherwise.
fs::path defaultCache();

/// A lab with everything compiled, on which a learner's files can be tried in place of the
/// reference's.
class Bench {
public:
    /// Builds the lab under `cache`, unless it is already there.
    Bench(const Course& course, const Lab& lab, const fs::path& cache, std::ostream& progress);

    /// The lab's own tests, and the hidden ones.
    const std::vector<TestCase>& tests() const noexcept { return tests_; }

    /// Builds in `folder` what `task` needs, with `files` in place of the reference's. Whatever
    /// includes one of them is compiled again.
    Ending build(const Task& task, const Files& files, const fs::path& folder, Duration time) const;

    /// What tests the code that `build` has put in `folder`.
    TestBinary binaryIn(const Task& task, const fs::path& folder) const;
    TestBinary referenceFor(const Task& task) const { return binaryIn(task, root_ / "build"); }

private:
    void compile() const;

    std::vector<std::string> sourcesFor(const Task& task, const Files& files) const;
    bool isStale(const std::string& source, const Files& files) const;
    void layOut(const fs::path& folder) const;
    Ending compileIn(const fs::path& folder, const std::vector<std::string>& sources,
                     const Files& files, Duration time) const;
    Ending make(const fs::path& folder, const std::vector<std::string>& words, Duration time) const;

    std::string compiler_;
    Lab lab_;
    Files kit_;
    Sources sources_;
    fs::path root_;
    std::vector<TestCase> tests_;
};

}  // namespace eddy::lab
