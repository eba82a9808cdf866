#pragma once

#include <functional>

#include <eddy/detail/messages.hpp>

#include "loop_fixture.hpp"

namespace eddy::testing {

/// Notes the callbacks named in `wanted`, or all of them for "*", and passes everything on.
class Probe : public LoggingHandler {
public:
    using OnRead = std::function<void(ChannelHandlerContext&, Message&&)>;

    /// `onRead`, if given, deals with each message in place of passing it on.
    Probe(Journal& journal, std::string name, const std::string& wanted, OnRead onRead = {})
        : journal_{&journal},
          name_{std::move(name)},
          wanted_{" " + wanted + " "},
          onRead_{std::move(onRead)} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        log(ctx, "channelRead", summarize(message));
        if (onRead_) {
            onRead_(ctx, std::move(message));
        } else {
            ctx.fireChannelRead(std::move(message));
        }
    }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        log(ctx, "exceptionCaught", kindOf(cause));
        if (passesErrorsOn_) {
            ctx.fireExceptionCaught(cause);
        }
    }

    void swallowErrors() noexcept { passesErrorsOn_ = false; }

protected:
    void log(ChannelHandlerContext& /*ctx*/, std::string_view callback,
             const std::string& detail) override {
        if (wanted_ == " * " || contains(wanted_, " " + std::string{callback} + " ")) {
            journal_->add(name_ + " " + std::string{callback} + (detail.empty() ? "" : " ") +
                          detail);
        }
    }

private:
    Journal* journal_;
    std::string name_;
    std::string wanted_;
    OnRead onRead_;
    bool passesErrorsOn_ = true;
};

inline ByteBuf bytesOf(std::string_view text) {
    return ByteBuf::copyOf(text);
}

/// The bytes that an EmbeddedChannel has sent since the last look.
inline std::string sentBy(EmbeddedChannel& channel) {
    std::string all;
    while (const auto bytes = channel.readOutbound<ByteBuf>()) {
        all += bytes->view();
    }
    return all;
}

/// Gives the test a context of its own.
class Anchor final : public ChannelHandler {
public:
    explicit Anchor(ContextHandle& handle) noexcept : handle_{&handle} {}
    void handlerAdded(ChannelHandlerContext& ctx) override { *handle_ = ctx.handle(); }

private:
    ContextHandle* handle_;
};

/// A journal, and probes that write in it.
struct ProbeFixture {
    std::shared_ptr<Probe> probe(std::string name, const std::string& wanted,
                                 Probe::OnRead onRead = {}) {
        return std::make_shared<Probe>(events, std::move(name), wanted, std::move(onRead));
    }

    /// A probe at which exceptions end.
    std::shared_ptr<Probe> lastProbe(std::string name, const std::string& wanted) {
        std::shared_ptr<Probe> last = probe(std::move(name), wanted);
        last->swallowErrors();
        return last;
    }

    /// A promise that notes how it ends.
    ChannelPromise watched(const std::string& name, ChannelOutboundInvoker& maker) {
        ChannelPromise promise = maker.newPromise();
        promise.future().addListener(
            [this, name](const ChannelFuture& done) { events.add(name + " " + stateOf(done)); });
        return promise;
    }

    Journal events;
};

}  // namespace eddy::testing
