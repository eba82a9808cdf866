#include "callback_login.hpp"

#include <eddy/close_after_flush.hpp>

namespace eddy::ch15 {

void CallbackLogin::channelActive(ChannelHandlerContext& ctx) {
    ctx_ = ctx.handle();
    begin(Step::Name, "name?\n");
}

void CallbackLogin::channelRead0(ChannelHandlerContext& /*ctx*/, std::string&& line) {
    if (step_ == Step::Name) {
        name_ = std::move(line);
        begin(Step::Password, "password?\n");
    } else if (step_ == Step::Password) {
        begin(Step::LookUp, "");
        lookUp(line);
    } else if (step_ == Step::Room) {
        begin(Step::Done, "welcome to " + line + "\n");
    }
}

void CallbackLogin::lookUp(const std::string& password) {
    // The answer may come after this handler has been removed, so the listener keeps it alive.
    club_->directory.check(ctx_->executor(), name_, password)
        .then([self = shared_from_this()](bool isRight) { self->onAnswer(isRight); });
}

void CallbackLogin::onAnswer(bool isRight) {
    if (isRight) {
        club_->online.insert(name_);
        begin(Step::Room, "room?\n");
    } else {
        ctx_->write(std::string{"refused\n"});
        closeAfterFlush(ctx_->channel());
    }
}

void CallbackLogin::channelInactive(ChannelHandlerContext& /*ctx*/) {
    timer_->cancel();
    if (step_ >= Step::Room) {
        club_->online.erase(club_->online.find(name_));
    }
}

void CallbackLogin::begin(Step step, std::string prompt) {
    step_ = step;
    if (timer_) {
        timer_->cancel();
    }
    if (step != Step::Done) {
        timer_ = ctx_->executor().schedule([ctx = ctx_] { ctx->close(); }, club_->limit);
    }
    ctx_->writeAndFlush(std::move(prompt));
}

}  // namespace eddy::ch15
