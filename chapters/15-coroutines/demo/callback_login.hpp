#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <eddy/simple_channel_inbound_handler.hpp>

#include "club.hpp"

namespace eddy::ch15 {

/// The login as a state machine. It has a fault, which the demo shows.
class CallbackLogin final : public SimpleChannelInboundHandler<std::string>,
                            public std::enable_shared_from_this<CallbackLogin> {
public:
    explicit CallbackLogin(Club& club) noexcept : club_{&club} {}

    void channelActive(ChannelHandlerContext& ctx) override;
    void channelInactive(ChannelHandlerContext& ctx) override;

private:
    enum class Step : std::uint8_t { Name, Password, LookUp, Room, Done };

    void channelRead0(ChannelHandlerContext& ctx, std::string&& line) override;
    void lookUp(const std::string& password);
    void onAnswer(bool isRight);
    void begin(Step step, std::string prompt);

    Club* club_;
    ContextHandle ctx_;
    Step step_ = Step::Name;
    std::string name_;
    std::optional<Future<void>> timer_;
};

}  // namespace eddy::ch15
