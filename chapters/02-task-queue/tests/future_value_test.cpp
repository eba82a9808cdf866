// Which values a future copies, and which it gives up once.

#include <any>
#include <map>
#include <queue>

#include "loop_fixture.hpp"

namespace eddy::testing {
namespace {

using Buffers = std::vector<ByteBuf>;

struct Parts {
    int status = 0;
    Buffers buffers;
};

struct Envelope {
    std::string to;
    std::optional<Parts> parts;
};

struct MoreParts : Parts {
    std::string note;
};

template <typename Leaf>
struct Tree {
    std::vector<Tree> children;
    Leaf leaf;
};

struct Assorted {
    std::string name;
    std::any anything;
    std::optional<std::string> maybe;
    std::variant<int, std::string> either;
    std::function<void()> callback;
    std::shared_ptr<Buffers> shared;
    std::array<std::string, 40> many;
};

/// Its field cannot be seen, so it says for itself that it only moves.
class Sealed {
public:
    Sealed() = default;
    Sealed(Sealed&&) = default;

private:
    Buffers buffers_;
};

Parts someParts() {
    Parts parts{.status = 200, .buffers = {}};
    parts.buffers.push_back(ByteBuf::copyOf("hello"));
    return parts;
}

template <typename T>
Future<T> futureOf(T value) {
    const auto promise = Promise<T>::unbound();
    promise.setSuccess(std::move(value));
    return promise.future();
}

TEST_CASE_TEMPLATE("a value that can be copied is read many times", T, int, std::string,
                   std::vector<std::string>, std::map<int, std::string>, Tree<std::string>,
                   Assorted, std::shared_ptr<Buffers>) {
    const Future<T> future = futureOf(T{});
    future.sync();
    CHECK(stateOf(future.then([](const T&) {})) == "success");
    CHECK_NOTHROW(future.sync());
}

TEST_CASE_TEMPLATE("a value that cannot be copied is given up once, whatever it claims", T, ByteBuf,
                   Buffers, Parts, Envelope, MoreParts, Tree<Buffers>, Sealed,
                   std::map<int, Buffers>, std::queue<ByteBuf>, std::array<Parts, 2>,
                   std::tuple<int, Parts>, std::variant<int, Parts>) {
    const Future<T> future = futureOf(T{});
    future.sync();
    CHECK_THROWS_AS(future.sync(), std::logic_error);
    CHECK(future.isSuccess());
}

TEST_CASE("a value that cannot be copied passes whole through then and whenAll") {
    const Future<Parts> source = futureOf(someParts());
    const Future<Parts> passed =
        source.then([](Parts parts) { return futureOf(std::move(parts)); });
    CHECK(resultOf(whenAll(std::vector{passed})).at(0).buffers.at(0).view() == "hello");
    CHECK(stateOf(source.then([](const Parts&) {})) == "logic_error");
    CHECK(resultOf(whenAll(std::vector{futureOf(std::deque<ByteBuf>{})})).size() == 1);
}

}  // namespace
}  // namespace eddy::testing
