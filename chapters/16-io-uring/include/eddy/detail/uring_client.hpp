#pragma once

#include <chrono>

#include <eddy/connect_options.hpp>
#include <eddy/detail/socket_file.hpp>
#include <eddy/detail/uring_stream.hpp>

namespace eddy::detail {

/// A connection's transport that starts with no socket, and connects as a NioClientTransport does.
/// The `connect` is an ordinary call that does not block. The ring says when it is over.
class UringClient final : public UringStream, private Operation {
public:
    explicit UringClient(TransportOwner& owner)
        : UringStream{owner, {}}, Operation{static_cast<Participant&>(*this)} {}

    void connect(const SocketAddress& remote, const Promise<void>& promise) override;
    void serve(OptionRequest& request) override;

    using Transport::owner;

private:
    bool prepare() override;
    void onResult(const Completion& completion) override;
    void report() override;
    bool hasOperationInKernel() const noexcept override;
    void doClose(Task done) override;

    bool isTrying() const { return !attempt_.isVoid() && !attempt_.future().isDone(); }
    void dial(Duration pauseIfNoRoom);
    void conclude();
    void abandonSocket();
    ConnectException refusal(std::error_code error) const;

    Promise<void> attempt_;
    Delay timeout_ = std::chrono::seconds{30};
    SocketAddress target_;
    SocketAddress source_;
    SocketFile sourceFile_;
    bool isWaitingForThisSocket_ = false;  // and not for that of a try which was abandoned
    bool isOver_ = false;
};

}  // namespace eddy::detail
