#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace eddy {

/// A decoder or an encoder could not do its work.
class CodecException : public std::runtime_error {
public:
    explicit CodecException(const std::string& what, std::exception_ptr cause = nullptr)
        : std::runtime_error{what}, cause_{std::move(cause)} {}

    /// What the codec's own code threw, if that was something else. Otherwise null. Any thread.
    const std::exception_ptr& cause() const noexcept { return cause_; }

private:
    std::exception_ptr cause_;
};

class DecoderException : public CodecException {
public:
    using CodecException::CodecException;
};

class EncoderException : public CodecException {
public:
    using CodecException::CodecException;
};

/// A frame was over the decoder's maximum, and has been or is being discarded.
class TooLongFrameException : public DecoderException {
public:
    explicit TooLongFrameException(std::size_t maximum)
        : DecoderException{"a frame is longer than the maximum of " + std::to_string(maximum) +
                           " bytes"} {}
};

/// A frame's header makes no sense.
class CorruptedFrameException : public DecoderException {
public:
    using DecoderException::DecoderException;
};

}  // namespace eddy
