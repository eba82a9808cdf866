#include "story_handlers.hpp"

#include <algorithm>
#include <cctype>

#include <eddy/detail/messages.hpp>

#include "support/screen.hpp"

namespace eddy::ch05 {
namespace {

class StoryHandler : public ChannelHandler {
public:
    explicit StoryHandler(support::Journal& hops) noexcept : hops_{&hops} {}

protected:
    void note(const ChannelHandlerContext& ctx, std::string_view way, const std::string& what) {
        hops_->add(screen::left(way, 5) + screen::left(ctx.name(), 11) + what);
    }

    void noteRead(const ChannelHandlerContext& ctx, const Message& message) {
        note(ctx, "in", "channelRead " + detail::summarize(message));
    }

    void noteWrite(const ChannelHandlerContext& ctx, const Message& message) {
        note(ctx, "out", "write " + detail::summarize(message));
    }

private:
    support::Journal* hops_;
};

/// Bytes to text on the way in, and text to a line of bytes on the way out.
class Text final : public StoryHandler {
public:
    using StoryHandler::StoryHandler;

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        noteRead(ctx, message);
        ctx.fireChannelRead(message.as<ByteBuf>().toString());
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        noteWrite(ctx, message);
        ctx.write(ByteBuf::copyOf(message.as<std::string>() + "\n"), promise);
    }
};

/// Wants the password once, and is then in the way.
class Gate final : public StoryHandler {
public:
    using StoryHandler::StoryHandler;

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        noteRead(ctx, message);
        if (message.as<std::string>() != "sesame") {
            ctx.close();
            return;
        }
        ctx.pipeline().remove(*this);
        ctx.writeAndFlush(std::string{"welcome"});  // a removed context still knows its neighbours
    }

    void handlerRemoved(ChannelHandlerContext& ctx) override { note(ctx, "", "handlerRemoved"); }
};

class Repeat final : public StoryHandler {
public:
    Repeat(support::Journal& hops, bool fromTail) noexcept
        : StoryHandler{hops}, fromTail_{fromTail} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        noteRead(ctx, message);
        if (message.as<std::string>() == "boom") {
            throw std::runtime_error{"I will not say that"};
        }
        if (fromTail_) {
            ctx.channel().writeAndFlush(std::move(message));
        } else {
            ctx.writeAndFlush(std::move(message));
        }
    }

private:
    bool fromTail_;
};

class Shout final : public StoryHandler {
public:
    using StoryHandler::StoryHandler;

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        noteWrite(ctx, message);
        for (char& letter : message.as<std::string>()) {
            letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        }
        ctx.write(std::move(message), promise);
    }
};

class Apologise final : public StoryHandler {
public:
    using StoryHandler::StoryHandler;

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        note(ctx, "in", "exceptionCaught " + describe(cause));
        ctx.writeAndFlush(std::string{"sorry"});
    }
};

}  // namespace

void addStoryHandlers(ChannelPipeline& pipeline, support::Journal& hops, bool fromTail) {
    pipeline.addLast("text", std::make_shared<Text>(hops))
        .addLast("gate", std::make_shared<Gate>(hops))
        .addLast("repeat", std::make_shared<Repeat>(hops, fromTail))
        .addLast("shout", std::make_shared<Shout>(hops))
        .addLast("apologise", std::make_shared<Apologise>(hops));
}

}  // namespace eddy::ch05
