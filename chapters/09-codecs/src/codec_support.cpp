#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/handler_errors.hpp>

namespace eddy::detail {
namespace {

struct DecodingPass {
    bool tookSome = false;
    bool madeSome = false;
};

/// The one result of a write that has several parts.
class WholeWrite {
public:
    WholeWrite(ChannelPromise promise, std::size_t parts) noexcept
        : promise_{std::move(promise)}, unsent_{parts} {}

    bool hasFailed() const noexcept { return failed_; }

    void onPartDone(const ChannelFuture& part, std::size_t index) {
        if (part.isSuccess()) {
            if (--unsent_ == 0) {
                promise_.trySuccess();
            }
        } else if (!failed_.exchange(true)) {
            if (index > 0 && !holds<ClosedChannelException>(part.cause())) {
                part.channel()->abort();  // whatever came next would be read as this message's end
            }
            failOperation(*part.channel(), promise_, part.cause());
        }
    }

private:
    const ChannelPromise promise_;
    std::atomic<std::size_t> unsent_;
    std::atomic<bool> failed_{false};
};

}  // namespace

void rethrowIfAny(const std::exception_ptr& error) {
    if (error) {
        std::rethrow_exception(error);
    }
}

void fireEach(ChannelHandlerContext& ctx, std::vector<Message>& messages) {
    for (Message& message : messages) {
        ctx.fireChannelRead(std::move(message));
    }
    messages.clear();
}

void noteDecoded(ChannelHandlerContext& ctx, bool madeSome) {
    if (HandlerLocals* locals = ctx.channel().isAutoRead() ? nullptr : localsOf(ctx)) {
        auto& pass = locals->parts.part<DecodingPass>();
        pass = {.tookSome = true, .madeSome = pass.madeSome || madeSome};
    }
}

void readIfNothingDecoded(ChannelHandlerContext& ctx) {
    if (HandlerLocals* locals = ctx.channel().isAutoRead() ? nullptr : localsOf(ctx)) {
        const DecodingPass pass = std::exchange(locals->parts.part<DecodingPass>(), {});
        if (pass.tookSome && !pass.madeSome) {
            ctx.read();  // whoever asked for a message has not had one yet, and will not ask again
        }
    }
}

void writeAsOne(ChannelHandlerContext& ctx, std::vector<Message>& parts,
                const ChannelPromise& promise) {
    if (parts.size() == 1) {
        ctx.write(std::move(parts.front()), promise);
        return;
    }
    const auto whole = std::make_shared<WholeWrite>(promise, parts.size());
    for (std::size_t i = 0; i < parts.size() && !whole->hasFailed(); ++i) {
        ctx.write(std::move(parts[i]), ctx.newPromise())
            .addListener([whole, i](const ChannelFuture& part) { whole->onPartDone(part, i); });
    }
}

std::size_t checkedMaxFrameLength(std::size_t maximum) {
    // Half of what a buffer can hold: the read that completes a frame has to fit in as well.
    constexpr std::size_t kLargest = std::size_t{1} << 30U;
    if (maximum < 1 || maximum > kLargest) {
        throw std::invalid_argument{"a maximum frame length must be from 1 byte to 1 GiB, not " +
                                    std::to_string(maximum)};
    }
    return maximum;
}

void requireLengthFieldWidth(std::size_t width) {
    if (width < 1 || (width > 4 && width != 8)) {
        throw std::invalid_argument{"a length field has 1, 2, 3, 4 or 8 bytes, not " +
                                    std::to_string(width)};
    }
}

}  // namespace eddy::detail
