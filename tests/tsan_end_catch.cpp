// The end of a catch block may free an exception that another thread has read. libstdc++ reaches
// `free` by tail calls, so the thread sanitizer's report would have no frame for tsan.supp to name.
// This gives it one.

// The linker's --wrap dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void __real___cxa_end_catch();

void __wrap___cxa_end_catch() {
    __real___cxa_end_catch();
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
