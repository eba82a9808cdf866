#include "login.hpp"

#include <eddy/coroutine_combiners.hpp>

namespace eddy::ch15 {
namespace {

Coroutine<std::string> ask(Conversation& client, std::string question, Delay limit) {
    co_await client.write(std::move(question));
    co_return co_await withTimeout(client.read<std::string>(), limit);
}

}  // namespace

Coroutine<> logIn(Conversation& client, Club& club) {
    const std::string name = co_await ask(client, "name?\n", club.limit);
    const std::string password = co_await ask(client, "password?\n", club.limit);
    const bool isRight =
        co_await withTimeout(club.directory.check(currentLoop(), name, password), club.limit);
    if (!isRight) {
        co_await client.write(std::string{"refused\n"});
        co_return;
    }
    const Presence presence{club, name};
    const std::string room = co_await ask(client, "room?\n", club.limit);
    co_await client.write("welcome to " + room + "\n");
    while (co_await client.next<std::string>()) {
    }
}

}  // namespace eddy::ch15
