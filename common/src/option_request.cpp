#include <stdexcept>
#include <string>

#include <eddy/detail/option_request.hpp>
#include <eddy/stream_options.hpp>

namespace eddy::detail {

void throwBelow(int least, int value) {
    throw std::invalid_argument{"it must be at least " + std::to_string(least) + ", not " +
                                std::to_string(value)};
}

void checkWaterMarks(const WriteBufferWaterMark& marks) {
    if (marks.low < 1 || marks.high < marks.low) {
        throw std::invalid_argument{"it needs 1 <= low <= high, not " + std::to_string(marks.low) +
                                    " and " + std::to_string(marks.high)};
    }
}

void OptionRequest::requireServed() const {
    if (!isServed_) {
        refuse("it does not apply to this kind of channel");
    }
}

void OptionRequest::refuse(std::string_view why) const {
    throw std::invalid_argument{std::string{isChange_ ? "cannot set" : "cannot read"} +
                                " option::" + std::string{name_} + ": " + std::string{why}};
}

}  // namespace eddy::detail
