#include "glob.hpp"

#include "words.hpp"

namespace eddy::ch12 {
namespace {

// Each of these takes what it reads off the front of `glob`.

bool takeIf(std::string_view& glob, char wanted) {
    const bool found = glob.starts_with(wanted);
    glob.remove_prefix(found ? 1 : 0);
    return found;
}

unsigned char takePlain(std::string_view& glob) {
    if (glob.size() > 1) {
        takeIf(glob, '\\');
    }
    const unsigned char byte = lowerCase(glob.front());
    glob.remove_prefix(1);
    return byte;
}

/// Takes what follows a `[`, and says whether `byte` fits it. The end of the glob closes a set too.
bool takeSet(std::string_view& glob, unsigned char byte) {
    const bool negated = takeIf(glob, '^');
    bool inSet = false;
    while (!glob.empty() && !takeIf(glob, ']')) {
        const unsigned char first = takePlain(glob);
        const unsigned char last = glob.size() > 1 && takeIf(glob, '-') ? takePlain(glob) : first;
        inSet = inSet || (byte >= std::min(first, last) && byte <= std::max(first, last));
    }
    return inSet != negated;
}

/// Takes whatever stands for one byte, and says whether `byte` fits it.
bool takeOne(std::string_view& glob, unsigned char byte) {
    if (takeIf(glob, '[')) {
        return takeSet(glob, byte);
    }
    return takeIf(glob, '?') || (!glob.empty() && takePlain(glob) == byte);
}

}  // namespace

bool matchesGlob(std::string_view glob, std::string_view text) noexcept {
    // After a mismatch, only the last star takes one more byte. It can take whatever an earlier one
    // could have, and to go back to each of them in turn would take exponential time.
    std::optional<std::string_view> globAfterStar;
    std::string_view textAfterStar;
    while (!text.empty()) {
        if (takeIf(glob, '*')) {
            globAfterStar = glob;
            textAfterStar = text;
        } else if (takeOne(glob, lowerCase(text.front()))) {
            text.remove_prefix(1);
        } else if (globAfterStar) {
            textAfterStar.remove_prefix(1);
            glob = *globAfterStar;
            text = textAfterStar;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace eddy::ch12
