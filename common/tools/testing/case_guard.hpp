#pragma once

namespace eddy::testing {

/// Holds every test case to two rules: it ends in time, and it leaves no descriptor open.
void installCaseGuard();

}  // namespace eddy::testing
