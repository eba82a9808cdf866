#include "stage.hpp"

#include "loop_probes.hpp"

namespace eddy::testing {

Stage::Stage(Books& books) : books_{&books} {
    reservation_.set(kSoReuseAddr, 1);
    reservation_.bind(loopback());
    address_ = reservation_.localAddress();
    ch02::resultOf(ServerBootstrap{boss_, workers_}
                       .channel<TestedServerChannel>()
                       .childOption(option::kSoSndBuf, 8192)
                       .childHandler([this](Channel& child) { initChild(child); })
                       .bind(address_));
}

void Stage::initChild(Channel& child) {
    if (child.remoteAddress().host() == address_.host()) {
        return;  // one of useLoop's own clients, which will close at once
    }
    const auto manner = static_cast<Manner>(child.id() / 3 % 3);
    const auto echo =
        std::make_shared<RecordingEcho>(*books_, books_->accountOf(child.remoteAddress()), manner);
    child.pipeline().addLast<ChunkedWriteHandler>();
    if (child.id() % 2 == 0) {
        child.pipeline().addLast<PauseWhileUnwritable>();
    } else {
        child.pipeline().addLast<HoldWhileUnwritable>();
    }
    if (child.id() % 3 == 0) {
        child.pipeline().addLast(executors_, echo);
    } else {
        child.pipeline().addLast(echo);
    }
    child.pipeline().addLast<IdleStateHandler>(IdleTimes{.all = 1ms, .observeOutput = true});
    child.pipeline().addLast<CloseAfterLastReply>();
    books_->track(child.closeFuture());
    books_->remember(child);
    connections_.add(child);
}

void Stage::meddle(std::size_t source, Dice& dice) {
    const auto channels = connections_.channels();
    if (channels.empty() || dice.oneIn(10)) {
        useLoop(dice);
        return;
    }
    Channel& channel = *channels[dice.below(channels.size())];
    const std::size_t choice = dice.below(200);
    if (choice == 0) {
        endConnection(channel, dice);
    } else if (choice < 20) {
        channel.setAutoRead(false);
        channel.setAutoRead(true);
    } else if (choice < 80) {
        changePipeline(channel, dice);
    } else if (channel.isWritable()) {
        writeRecord(*books_, books_->accountOf(channel.remoteAddress()), channel, source,
                    dice.below(dice.oneIn(10) ? 30'000 : 100));
    }
}

/// A change that does not fit, such as a name that is taken, goes to exceptionCaught.
void Stage::changePipeline(Channel& channel, Dice& dice) {
    const std::string name = "witness-" + std::to_string(dice.below(3));
    const auto witness = std::make_shared<Witness>(*books_);
    ChannelPipeline& pipeline = channel.pipeline();
    switch (dice.below(4)) {
    case 0:
        pipeline.addFirst(name, witness);
        break;
    case 1:
        pipeline.addLast(executors_, name, witness);
        break;
    case 2:
        pipeline.replace(name, name, witness);
        break;
    default:
        pipeline.remove(name);
    }
}

void Stage::endConnection(Channel& channel, Dice& dice) {
    const std::shared_ptr<Account> account = books_->accountOf(channel.remoteAddress());
    account->cut = true;
    switch (dice.below(5)) {
    case 0:
        books_->track(channel.close());
        break;
    case 4:
        books_->track(channel.abort());
        break;
    case 1:
        books_->track(closeAfterFlush(channel));
        break;
    case 2:
        books_->track(closeGracefully(channel, 5ms));
        break;
    default:
        account->outputCut = true;
        books_->track(channel.shutdownOutput());
    }
}

void Stage::useLoop(Dice& dice) {
    auto& loop = dice.oneIn(3) ? boss_.next() : workers_.next();
    try {
        if (dice.oneIn(8)) {
            disturb(loop);
        } else if (dice.oneIn(8)) {
            const ChannelFuture connected =
                Bootstrap{loop}
                    .channel<TestedChannel>()
                    .handler([this](Channel& own) { own.pipeline().addLast<Witness>(*books_); })
                    .connect(address_);
            books_->track(connected);
            books_->remember(*connected.channel());
            connected.addListener([](const ChannelFuture& result) { result.channel()->close(); });
            if (dice.oneIn(2)) {
                connected.cancel();
            }
        } else {
            const Future<void> timer =
                loop.schedule([] {}, std::chrono::microseconds{dice.below(2000)});
            books_->track(timer);
            if (dice.oneIn(2)) {
                timer.cancel();
            }
            ch02::runOn(loop, [] {});  // which also keeps a meddler from running far ahead
        }
    } catch (const RejectedExecutionException&) {
        books_->require(books_->stopping, "a running loop refused a task");
    }
}

void Stage::stop(Dice& dice) {
    books_->stopping = true;
    if (dice.oneIn(2)) {
        ch02::resultOf(connections_.drain(5ms));
    }
    std::vector<EventExecutorGroup*> groups{&boss_, &workers_, &executors_};
    std::swap(groups[2], groups[dice.below(3)]);
    std::swap(groups[1], groups[dice.below(2)]);
    for (EventExecutorGroup* group : groups) {
        const Future<void> ended = group->shutdownGracefully(0ms, dice.oneIn(2) ? 1ms : 15'000ms);
        if (dice.oneIn(2)) {
            ch02::resultOf(ended);
        }
    }
}

}  // namespace eddy::testing
