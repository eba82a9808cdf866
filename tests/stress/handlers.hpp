#pragma once

#include <thread>

#include "books.hpp"

namespace eddy::testing {

/// How an echo gets back to the client.
enum class Manner : std::uint8_t { AtOnce, FromTimer, Streamed };

inline ChunkedInput inChunks(ByteBuf bytes) {
    return ChunkedInput{[rest = std::move(bytes)]() mutable -> std::optional<ByteBuf> {
        if (!rest.isReadable()) {
            return std::nullopt;
        }
        return rest.readBytes(std::min<std::size_t>(rest.readableBytes(), 1000));
    }};
}

/// Writes the next `size` bytes of `source` as one record. One thread for each source.
inline void writeRecord(Books& books, const std::shared_ptr<Account>& account,
                        ChannelOutboundInvoker& out, std::size_t source, std::size_t size,
                        Manner manner = Manner::AtOnce) {
    ByteBuf record;
    record.writeInt(static_cast<std::uint8_t>(source)).writeInt(static_cast<std::uint32_t>(size));
    record.writeBytes(pattern(size, account->offered.at(source).fetch_add(size)));
    const ChannelFuture written = manner == Manner::Streamed
                                      ? out.write(inChunks(std::move(record)), out.newPromise())
                                      : out.writeAndFlush(std::move(record), out.newPromise());
    written.addListener([account, source, size](const ChannelFuture& result) {
        account->sent.at(source) += result.isSuccess() ? size : 0;
    });
    books.track(written);
}

/// Passes everything on, and checks its own life: added once, removed once, and in between called
/// on one thread, its executor's.
class Witness : public ChannelHandler {
public:
    explicit Witness(Books& books) noexcept : books_{&books} { ++books.liveHandlers; }
    Witness(const Witness&) = delete;
    Witness& operator=(const Witness&) = delete;

    ~Witness() override {
        books_->require(added_ == removed_, "a handler was never told of its removal");
        --books_->liveHandlers;
    }

    void handlerAdded(ChannelHandlerContext& /*ctx*/) override {
        books_->require(!std::exchange(added_, true), "a handler was added twice");
    }

    void handlerRemoved(ChannelHandlerContext& ctx) override {
        check(ctx);
        removed_ = true;
    }

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        check(ctx);
        ctx.fireChannelRead(std::move(message));
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        check(ctx);
        ctx.write(std::move(message), promise);
    }

protected:
    Books& books() const noexcept { return *books_; }

    void check(ChannelHandlerContext& ctx) const {
        books_->require(added_ && !removed_, "a callback came outside a handler's life");
        books_->require(ctx.executor().inEventLoop() || ctx.executor().isShuttingDown(),
                        "a callback came on the wrong thread");
    }

private:
    Books* books_;
    bool added_ = false;
    bool removed_ = false;
};

/// Checks that the input is the pattern, and answers each read with a record of as many bytes.
class RecordingEcho final : public Witness {
public:
    RecordingEcho(Books& books, std::shared_ptr<Account> account, Manner manner) noexcept
        : Witness{books}, account_{std::move(account)}, manner_{manner} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        check(ctx);
        const std::string_view bytes = message.as<ByteBuf>().view();
        books().require(bytes == pattern(bytes.size(), account_->read.fetch_add(bytes.size())),
                        "the server read bytes that were lost, repeated or out of order");
        if (manner_ != Manner::FromTimer) {
            writeRecord(books(), account_, ctx, 0, bytes.size(), manner_);
            return;
        }
        auto answer = [this, &ctx, size = bytes.size(), reply = OwedReply{ctx}] {
            check(ctx);
            writeRecord(books(), account_, ctx, 0, size);
        };
        books().track(ctx.schedule(std::move(answer), 200us));
    }

private:
    std::shared_ptr<Account> account_;
    Manner manner_;
};

}  // namespace eddy::testing
