#include "hello_sniffer.hpp"

#include <algorithm>
#include <set>

#include <eddy/codec_exceptions.hpp>

namespace eddy::ch14 {

// lab: begin code
namespace {

void requireOfHello(bool holds, const char* otherwise) {
    if (!holds) {
        throw CorruptedFrameException{std::string{"not a ClientHello: "} + otherwise};
    }
}

/// Takes fields off the front of some bytes, and never goes past their end.
struct Fields {
    std::string_view take(std::size_t size) {
        requireOfHello(size <= rest.size(), "a field runs past the end of what holds it");
        return std::exchange(rest, rest.substr(size)).substr(0, size);
    }

    std::size_t number(std::size_t width) {
        std::size_t value = 0;
        for (const char byte : take(width)) {
            value = (value << 8U) | static_cast<unsigned char>(byte);
        }
        return value;
    }

    Fields vector(std::size_t width) { return {take(number(width))}; }

    /// A vector that must be all that is left.
    Fields lastVector(std::size_t width) {
        const Fields last = vector(width);
        requireOfHello(rest.empty(), "bytes follow the last field");
        return last;
    }

    std::string_view rest;
};

std::string hostIn(Fields extension) {
    Fields list = extension.lastVector(2);
    requireOfHello(list.number(1) == 0, "the server's name is not a host's");
    std::string host{list.lastVector(2).rest};
    for (char& letter : host) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    requireOfHello(
        !host.empty() &&
            host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string::npos,
        "the host's name is empty, or has an odd character");
    return host;
}

std::vector<std::string> protocolsIn(Fields extension) {
    std::vector<std::string> names;
    for (Fields list = extension.lastVector(2); !list.rest.empty();) {
        names.emplace_back(list.vector(1).rest);
    }
    return names;
}

ClientHello helloIn(Fields body) {
    body.take(2 + 32);
    body.vector(1);
    body.vector(2);
    body.vector(1);
    ClientHello hello;
    std::set<std::size_t> seen;
    for (Fields all = body.rest.empty() ? Fields{} : body.lastVector(2); !all.rest.empty();) {
        const std::size_t type = all.number(2);
        const Fields extension = all.vector(2);
        requireOfHello(seen.insert(type).second, "an extension comes twice");
        if (type == 0) {
            hello.serverName = hostIn(extension);
        } else if (type == 16) {
            hello.protocols = protocolsIn(extension);
        }
    }
    return hello;
}

}  // namespace

HelloSniffer::HelloSniffer(Route route, std::size_t maxHelloSize)
    : route_{std::move(route)}, maxHelloSize_{maxHelloSize} {}

void HelloSniffer::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    kept_.writeBytes(message.as<ByteBuf>());
    try {
        if (const auto hello = looking_ ? helloSoFar() : std::nullopt) {
            route(ctx, *hello);
        }
    } catch (...) {
        leave(ctx, std::current_exception());
    }
}

std::optional<ClientHello> HelloSniffer::helloSoFar() {
    for (Fields unseen{kept_.view().substr(parsed_)}; !unseen.rest.empty();) {
        if (leftOfRecord_ == 0) {
            requireOfHello(unseen.rest[0] == 22, "a record is not of the handshake");
            if (unseen.rest.size() < 5) {
                break;
            }
            unseen.take(3);
            leftOfRecord_ = unseen.number(2);
            requireOfHello(leftOfRecord_ >= 1 && leftOfRecord_ <= 16384, "a record's length");
        }
        const std::string_view piece = unseen.take(std::min(leftOfRecord_, unseen.rest.size()));
        message_.writeBytes(piece);
        leftOfRecord_ -= piece.size();
        parsed_ = kept_.readableBytes() - unseen.rest.size();

        Fields message{message_.view()};
        requireOfHello(message.rest.empty() || message.number(1) == 1, "another message is first");
        if (message.rest.size() >= 3) {
            const std::size_t size = message.number(3);
            if (size > maxHelloSize_) {
                throw TooLongFrameException{maxHelloSize_};
            }
            if (message.rest.size() >= size) {
                return helloIn({message.take(size)});
            }
        }
    }
    return std::nullopt;
}

void HelloSniffer::route(ChannelHandlerContext& ctx, const ClientHello& hello) {
    looking_ = false;
    waiting_ = std::make_shared<ReadPause>(ctx.channel().pauseReading());
    const std::weak_ptr<ReadPause> waiting = waiting_;
    route_(ctx.channel(), hello)
        .addListener([this, waiting, handle = ctx.handle()](const Future<void>& ready) {
            handle->channel().unsafe().invokeLater([this, waiting, handle, why = ready.cause()] {
                if (!waiting.expired() && handle->channel().isOpen()) {
                    leave(*handle, why);
                }
            });
        });
}

void HelloSniffer::leave(ChannelHandlerContext& ctx, const std::exception_ptr& failure) {
    looking_ = false;
    if (failure) {
        ctx.close();
        ctx.fireExceptionCaught(failure);
        return;
    }
    ctx.pipeline().remove(*this);
    ctx.fireChannelRead(std::move(kept_));
    ctx.fireChannelReadComplete();
}

void HelloSniffer::handlerRemoved(ChannelHandlerContext& /*ctx*/) {
    waiting_.reset();
}
// lab: end code

}  // namespace eddy::ch14
