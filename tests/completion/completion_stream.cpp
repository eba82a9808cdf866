#include "completion_stream.hpp"

namespace eddy::testing {

CompletionStream::CompletionStream(detail::TransportOwner& owner, detail::AcceptedSocket accepted)
    : CompletionTransport{owner, std::move(accepted.socket)} {
    if (socket().isOpen()) {
        establish(socket().localAddress(), accepted.remote);
    }
}

void CompletionStream::serve(detail::OptionRequest& request) {
    request.serve(option::kConnectTimeout, connectTimeout_);
    size_.serve(request);
    halfClosure_.serve(request);
    writer_.pending().serve(request);
    CompletionTransport::serve(request);
}

void CompletionStream::connect(const SocketAddress& remote, const Promise<void>& promise) {
    socket().use(socket().fresh(remote.family()));
    ring().attach();
    if (const std::error_code error = socket().startConnect(remote)) {
        throw ConnectException{error, "connect"};
    }
    ring().submitOutput(
        {.perform = [] {}, .complete = [this, remote, promise] { onConnected(remote, promise); }});
}

void CompletionStream::onConnected(const SocketAddress& remote, const Promise<void>& promise) {
    if (!isOpen()) {
        promise.tryFailure(ClosedChannelException{});
    } else if (const std::error_code error = socket().takeError()) {
        promise.tryFailure(ConnectException{error, "connect"});
    } else {
        establish(socket().localAddress(), remote);
        updateReading();
        promise.trySuccess();
        announceActive();
    }
}

auto CompletionStream::prepareInput() -> detail::UniqueFunction<Input&> {
    return [this, buffer = allocator().buffer(size_.guess())](Input& input) mutable {
        const detail::ReadResult result = socket().read(buffer.writable());
        input.endOfStream = result.endOfStream;
        buffer.commit(result.bytes);
        batchBytes_ += result.bytes;
        filled_ = buffer.writableBytes() == 0;
        if (filled_) {
            size_.record(result.bytes);
        }
        if (result.bytes > 0) {
            input.message.emplace(std::move(buffer));
        }
    };
}

bool CompletionStream::wantsMore(int count) const {
    return filled_ && count < size_.limits().maxMessagesPerRead();
}

void CompletionStream::endBatch(const Input& last) {
    size_.record(std::exchange(batchBytes_, 0));
    CompletionTransport::endBatch(last);
    if (last.error) {
        close({}, last.error);
    } else if (last.endOfStream) {
        halfClosure_.closeOnRead(*this);
    }
}

}  // namespace eddy::testing
