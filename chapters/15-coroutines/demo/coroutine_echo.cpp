#include "coroutine_echo.hpp"

#include <eddy/coroutine_handler.hpp>

#include "basic_handlers.hpp"

namespace eddy::ch15 {
namespace {

Coroutine<> echo(Conversation& client) {
    while (std::optional<ByteBuf> bytes = co_await client.next<ByteBuf>()) {
        co_await client.write(std::move(*bytes));
    }
}

}  // namespace

void addCoroutineEcho(Channel& child) {
    static const auto closeOnError = std::make_shared<ch05::CloseOnError>();
    child.pipeline().addLast<CoroutineHandler>(echo).addLast(closeOnError);
}

}  // namespace eddy::ch15
