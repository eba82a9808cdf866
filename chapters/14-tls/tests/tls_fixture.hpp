#pragma once

#include <eddy/tls.hpp>

#include "certificates.hpp"
#include "probe.hpp"

namespace eddy::testing {

using ch14::makeAuthority;
using ch14::makeIdentity;
using Ending = EmbeddedChannel::Ending;

/// An authority, a server for localhost that it has signed, and a client that trusts it.
struct Pki {
    SslIdentity authority = makeAuthority();
    SslIdentity identity = makeIdentity({}, authority);
    SslContext server = SslContext::forServer({.identities = {identity}});
    SslContext client = SslContext::forClient({.authorities = authority.certificates});
};

inline const Pki& pki() {
    static const Pki kPki;
    return kPki;
}

/// The records that an engine makes of `text`.
inline std::string recordsOf(SslEngine& engine, std::string_view text) {
    engine.wrap(text, ByteBufAllocator::unpooled());
    return engine.takeOutput().toString();
}

inline std::string closeNotifyOf(SslEngine& engine) {
    engine.closeOutbound();
    return engine.takeOutput().toString();
}

/// What an engine makes of `records`: their text, and then a "$" if it has had a close_notify.
inline std::string textIn(SslEngine& engine, std::string_view records) {
    ByteBuf text;
    engine.receive(bytesOf(records));
    engine.unwrap(text);
    return text.toString() + (engine.isInboundDone() ? "$" : "");
}

/// Two engines, which have tried a handshake with each other.
struct Meeting {
    explicit Meeting(
        const SslContext& ofServer = pki().server, const SslContext& ofClient = pki().client,
        const std::string& host = "localhost",
        const std::function<void(Meeting&)>& prepare = [](Meeting&) {})
        : server{ofServer, std::nullopt}, client{ofClient, host} {
        prepare(*this);
        for (int flight = 0; flight < 4; ++flight) {
            clientSays = step(client, server);
            serverSays = step(server, client);
        }
    }

    bool hasSucceeded() const { return clientSays == "no error" && serverSays == "no error"; }

    SslEngine server;
    SslEngine client;
    /// What each has thrown, as `describe` puts it, or "no error".
    std::string serverSays;
    std::string clientSays;

private:
    static std::string step(SslEngine& own, SslEngine& other) {
        const std::string error = errorFrom([&own] {
            ByteBuf none;
            if (own.handshake()) {
                own.unwrap(none);
            }
        });
        other.receive(own.takeOutput());
        return error;
    }
};

/// The application. It notes "read TEXT", "end", "handshake", "!SslException" and the like, and
/// flushes after each pass.
class Application final : public ChannelHandler {
public:
    using Hook = std::function<void(ChannelHandlerContext&, const std::string&)>;

    /// What it has noted since last time.
    Lines take() { return std::exchange(notes_, {}); }

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        note(ctx, "read " + message.as<ByteBuf>().toString());
    }

    void channelReadComplete(ChannelHandlerContext& ctx) override {
        if (notesPasses) {
            note(ctx, "complete");
        }
        ctx.flush();
    }

    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        if (event.is<SslHandshakeCompletionEvent>()) {
            const std::exception_ptr cause = event.as<SslHandshakeCompletionEvent>().cause;
            note(ctx, cause ? "handshake " + kindOf(cause) : "handshake");
        } else if (event.is<ChannelInputShutdownEvent>()) {
            note(ctx, "end");
        } else if (event.is<ChannelInputShutdownReadComplete>()) {
            note(ctx, "no more");
        }
        ctx.fireUserEventTriggered(std::move(event));
    }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        note(ctx, "!" + kindOf(cause));
    }

    void channelInactive(ChannelHandlerContext& ctx) override { note(ctx, "inactive"); }

    bool notesPasses = false;
    /// It runs inside each of those callbacks, and is given the note.
    Hook onNote = [](ChannelHandlerContext&, const std::string&) {};

private:
    void note(ChannelHandlerContext& ctx, const std::string& line) {
        notes_.push_back(line);
        onNote(ctx, line);
    }

    Lines notes_;
};

/// An embedded channel that has a handler under test, and then the application.
class Rig {
public:
    explicit Rig(const std::shared_ptr<ChannelHandler>& first) : embedded{first, app} {}

    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;
    ~Rig() { app->onNote = Application{}.onNote; }

    /// What the application has noted since last time.
    Lines heard() {
        embedded.runPendingTasks();
        return app->take();
    }

    /// The peer sends `bytes`, and this returns what the application notes.
    Lines feed(std::string_view bytes) {
        embedded.peerSends(bytesOf(bytes));
        return heard();
    }

    std::string sent() {
        embedded.runPendingTasks();
        return sentBy(embedded);
    }

    ChannelFuture send(std::string_view text) {
        return channel.writeAndFlush(bytesOf(text), channel.newPromise());
    }

    OwedReply oweReply() {
        ContextHandle handle;
        channel.pipeline().addLast<Anchor>(handle);
        return OwedReply{*handle};
    }

    std::shared_ptr<Application> app = std::make_shared<Application>();
    EmbeddedChannel embedded;
    Channel& channel = embedded.channel();
};

}  // namespace eddy::testing
