#include "http_fixture.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

TEST_CASE("headers keep their order and their case, and are found in any case") {
    HttpHeaders headers{{"Accept", " a\t"}, {"Host", "h"}, {"ACCEPT", "b"}};
    CHECK(listed(headers) == " Accept=a Host=h ACCEPT=b");
    CHECK(headers.get("accept") == "a");
    CHECK(headers.count("aCCept") == 2);
    CHECK(headers.getAll("Accept") == std::vector<std::string_view>{"a", "b"});
    CHECK_FALSE(headers.contains("Accept-Language"));
    CHECK(listed(headers.set("accept", "c")) == " Host=h accept=c");
    CHECK(listed(headers.remove("HOST")) == " accept=c");
}

TEST_CASE("a header cannot inject a line") {
    HttpHeaders headers{{"Location", "/"}};
    for (const std::string& value : {"a\r\nSet-Cookie: b"s, "a\n"s, "\ra"s, "a\0b"s, "\x7f"s}) {
        CHECK_THROWS_AS(headers.add("Location", value), std::invalid_argument);
        CHECK_THROWS_AS(headers.set("Location", value), std::invalid_argument);
    }
    for (const char* name : {"", "a b", "a:", "a\r\nb", "é"}) {
        CHECK_THROWS_AS(headers.add(name, "v"), std::invalid_argument);
    }
    CHECK(listed(headers) == " Location=/");
    CHECK(headers.add("Name", "é\té").get("Name") == "é\té");
}

TEST_CASE("a header may be set from another one's view") {
    HttpHeaders headers{{"A", "short"}};
    for (int i = 0; i < 20; ++i) {
        headers.add("B", *headers.get("A"));
    }
    CHECK(headers.getAll("B") == std::vector<std::string_view>(20, "short"));
    CHECK(listed(headers.set("B", *headers.get("B"))) == " A=short B=short");
    CHECK(listed(headers.remove(headers.begin()->name)) == " B=short");
}

TEST_CASE("a list's items are matched whole, in any of its fields") {
    const HttpHeaders headers{{"Connection", "keep-alive ,Upgrade"}, {"connection", ",closed"}};
    CHECK(headers.containsValue("Connection", "upgrade"));
    CHECK(headers.containsValue("Connection", "closed"));
    CHECK_FALSE(headers.containsValue("Connection", "close"));
}

TEST_CASE("a uri comes apart into its path and its parameters") {
    const QueryStringDecoder uri{"/caf%C3%a9+x?q=a+b%26c&&q=2&flag&bad=100%&e=%zz%4&s=a=b?"};
    CHECK(uri.path() == "/café+x");
    CHECK(uri.parameters().at("q") == Lines{"a b&c", "2"});
    CHECK(uri.parameter("flag") == "");
    CHECK(uri.parameter("bad") == "100%");
    CHECK(uri.parameter("e") == "%zz%4");
    CHECK(uri.parameter("s") == "a=b?");
    CHECK_FALSE(uri.parameter("other"));
    CHECK(QueryStringDecoder{"/%252e%41"}.path() == "/%2eA");
    CHECK(QueryStringDecoder{"http://h:80/a?b"}.path() == "/a");
    CHECK(QueryStringDecoder{"http://h?b=/c"}.path() == "/");
    CHECK(QueryStringDecoder{"/to/http://h/a"}.path() == "/to/http://h/a");
}

}  // namespace
}  // namespace eddy::testing
