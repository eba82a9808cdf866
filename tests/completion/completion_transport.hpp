#pragma once

#include <eddy/detail/channel_socket.hpp>

#include "ring.hpp"

namespace eddy::testing {

/// What a listener and a connection share on a Ring. It uses nothing whose name starts with Nio.
class CompletionTransport : public detail::Transport {
public:
    detail::ChannelSocket& socket() noexcept { return socket_; }
    Ring& ring() noexcept { return ring_; }

    int fd() const noexcept final { return socket_.fd(); }
    void serve(detail::OptionRequest& request) override { socket_.serve(request, isOpen()); }

protected:
    /// What one input operation brought.
    struct Input {
        std::optional<Message> message;
        std::exception_ptr error;
        bool endOfStream = false;
    };

    CompletionTransport(detail::TransportOwner& owner, detail::Socket socket)
        : Transport{owner}, socket_{std::move(socket)} {}

    /// The kernel's part of one input operation, with whatever buffer it needs.
    virtual detail::UniqueFunction<Input&> prepareInput() = 0;

    /// Whether the batch goes on after its `count` messages, given that more input is waiting.
    virtual bool wantsMore(int count) const = 0;

    /// Reports the end of a batch, and of the input if that has come.
    virtual void endBatch(const Input& last);

    void updateReading() final;

private:
    void doRegister() final { ring_.attach(); }
    void resetOnClose() noexcept override { socket_.resetOnClose(); }
    void doClose(Task done) final;
    void submitInput();
    void onInput();

    detail::ChannelSocket socket_;
    Ring ring_{*this};
    std::optional<Input> arrived_;
    int batchSize_ = 0;
    bool inputUnderWay_ = false;
};

}  // namespace eddy::testing
