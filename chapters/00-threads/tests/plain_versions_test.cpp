// The first tries that the lesson shows, each beside the test that sees it fail.

#include <sys/eventfd.h>
#include <unistd.h>

#include <eddy/detail/unique_function.hpp>
#include <eddy/message.hpp>

#include "testing/connection.hpp"
#include "testing/test.hpp"

namespace eddy::testing::plain {
namespace {

TEST_CASE("two sends can arrive as one read") {
    Connection connection = Connection::open();
    connection.peer.send("one");
    connection.peer.send("two");
    awaitUnread(connection.ours.fd(), 6);
    std::array<char, 100> buffer{};
    CHECK(connection.ours.read(buffer).bytes == 6);
}

struct Descriptor {
    int number;
    ~Descriptor() { ::close(number); }
};

TEST_CASE("a descriptor that can be copied closes someone else's") {
    FileDescriptor innocent;
    {
        const Descriptor ours{::eventfd(0, 0)};
        static_cast<void>(Descriptor{ours});         // a copy, which closes the number
        innocent = FileDescriptor{::eventfd(0, 0)};  // the kernel hands the number out again
        CHECK(innocent.number() == ours.number);
    }
    CHECK(::eventfd_write(innocent.release(), 1) == -1);
}

TEST_CASE("a lambda that owns a descriptor cannot be copied, but a UniqueFunction can hold it") {
    bool wasOpen = false;
    auto work = [&wasOpen, owned = FileDescriptor{::eventfd(0, 0)}] { wasOpen = owned.isOpen(); };
    static_assert(!std::copy_constructible<decltype(work)>);  // as std::function demands
    UniqueFunction<> later{std::move(work)};
    later();
    CHECK(wasOpen);
}

struct Session : std::enable_shared_from_this<Session> {
    std::function<void()> onTimeout;
};

TEST_CASE("an object that holds a share of itself is not freed until it lets go") {
    auto session = std::make_shared<Session>();
    session->onTimeout = [self = session->shared_from_this()] {};
    const std::weak_ptr<Session> watcher = session;
    session.reset();
    REQUIRE_FALSE(watcher.expired());
    watcher.lock()->onTimeout = nullptr;
    CHECK(watcher.expired());
}

TEST_CASE("a message gives its value back only as the type that it has") {
    Message message{std::string{"hello"}};
    CHECK(message.is<std::string>());
    CHECK(message.as<std::string>() == "hello");
    CHECK_THROWS_AS(message.as<int>(), MessageTypeException);
}

}  // namespace
}  // namespace eddy::testing::plain
