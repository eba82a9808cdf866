#pragma once

#include <functional>

#include <eddy/channel_handler.hpp>

namespace eddy {

/// A handler that fills a pipeline and then removes itself. One instance serves every channel of
/// a bootstrap, so its function runs on several loops at once.
class ChannelInitializer final : public ChannelHandler {
public:
    using Function = std::function<void(Channel&)>;

    /// `initChannel` runs on the channel's loop, at registration. If it throws, that is logged
    /// and the channel is closed.
    explicit ChannelInitializer(Function initChannel);

    bool isSharable() const noexcept override { return true; }
    void handlerAdded(ChannelHandlerContext& ctx) override;

private:
    const Function initChannel_;
};

}  // namespace eddy
