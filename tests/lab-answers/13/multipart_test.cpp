#include "http_fixture.hpp"
#include "multipart_decoder.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

/// What comes out is such as "part A=b", "body abc", "part ends", and at last "end". A part's head
/// may have 20 bytes.
struct Form : HttpRig {
    struct AsText final : ChannelHandler {
        explicit AsText(Lines& all) : lines{&all} {}

        void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
            if (message.is<ch13::PartHead>()) {
                lines->push_back("part" + listed(message.as<ch13::PartHead>().headers));
            } else if (message.is<ch13::PartEnd>()) {
                lines->emplace_back("part ends");
            } else if (message.is<ch13::PartContent>()) {
                ByteBuf& content = message.as<ch13::PartContent>().content;
                CHECK(content.isReadable());
                ctx.fireChannelRead(HttpContent{std::move(content)});
            } else if (message.is<HttpContent>()) {
                lines->push_back("raw " + message.as<HttpContent>().content.toString());
            } else {
                ctx.fireChannelRead(std::move(message));
            }
        }

        Lines* lines;
    };

    Form() { embedded.pipeline().addFirst<AsText>(output).addFirst<ch13::MultipartDecoder>(20U); }

    Lines begin(const std::string& type = "multipart/form-data; boundary=XX") {
        embedded.writeInbound(HttpRequest{.method = "POST", .headers = {{"Content-Type", type}}});
        return take();
    }

    Lines send(const Lines& pieces) {
        for (const std::string& piece : pieces) {
            embedded.writeInbound(HttpContent{bytesOf(piece)});
        }
        return take();
    }

    Lines sendAll(const Lines& pieces) {
        output = send(pieces);
        embedded.writeInbound(LastHttpContent{});
        return take();
    }

    /// What comes of a whole body. It must be the same whole, a byte at a time, and cut once at any
    /// place. One decoder gets each in turn.
    Lines partsOf(const std::string& body) {
        const auto inPieces = [this](const Lines& pieces) {
            begin();
            return sendAll(pieces);
        };
        INFO("the body is ", quote(body));
        const Lines whole = inPieces({body});
        Lines bytes;
        for (std::size_t cut = 0; cut < body.size(); ++cut) {
            bytes.push_back(body.substr(cut, 1));
            INFO("it is cut after ", cut, " bytes");
            REQUIRE(inPieces({body.substr(0, cut), body.substr(cut)}) == whole);
        }
        REQUIRE(inPieces(bytes) == whole);
        return whole;
    }
};

const std::string kOpening = "--XX\r\n\r\n";
const std::string kClosing = "\r\n--XX--";

TEST_SUITE_BEGIN("multipart");

TEST_CASE_FIXTURE(Form, "a form comes out as its parts") {
    CHECK(partsOf("--XX\r\nA: b\r\nc:d \r\n\r\none\r\n--XX\r\n\r\n\0two\r\n\r\n--XX--\r\n"s) ==
          Lines{"part A=b c=d", "body one", "part ends", "part", "body \0two\r\n"s, "part ends",
                "end"});
}

TEST_CASE_FIXTURE(Form, "a part may be empty, and so may a form") {
    CHECK(partsOf(kOpening + kClosing) == Lines{"part", "part ends", "end"});
    CHECK(partsOf("--XX--") == Lines{"end"});
}

TEST_CASE_FIXTURE(Form, "what is before the first delimiter and after the last is dropped") {
    CHECK(partsOf("a--XX\r\nb\r\n" + kOpening + "c" + kClosing + "d\r\n" + kOpening + "e") ==
          Lines{"part", "body c", "part ends", "end"});
}

TEST_CASE_FIXTURE(Form, "what is only nearly a delimiter is content") {
    for (const char* content : {"--XX", "\n--XX", "\r\n--X", "\r\n--xx", "\r", "\r\n-\r\n--\r"}) {
        CHECK(partsOf((kOpening + content).append(kClosing)) ==
              Lines{"part", "body "s + content, "part ends", "end"});
    }
}

TEST_CASE_FIXTURE(Form, "each byte is passed on as soon as it cannot be a delimiter's") {
    begin();
    CHECK(send({kOpening}) == Lines{"part"});
    CHECK(send({"a"}) == Lines{"body a"});
    CHECK(send({"b\r\nc\r\n--X"}) == Lines{"body b\r\nc"});
    CHECK(send({"\r"}) == Lines{"body \r\n--X"});
    CHECK(send({"\n--XX"}) == Lines{"part ends"});
}

TEST_CASE_FIXTURE(Form, "no stretch of a body is kept, however long it is") {
    const std::string mebibyte(kMiB, 'x');
    const auto checkKeepsLittle = [&](const std::string& before) {
        INFO("after ", quote(before));
        send({before});
        const std::size_t start = heapInUse();
        for (int i = 0; i < 4; ++i) {
            send({mebibyte + "\r"});
        }
        CHECK(heapInUse() < start + (kMiB / 2));
    };
    begin();
    checkKeepsLittle("");
    checkKeepsLittle("\r\n" + kOpening);
    checkKeepsLittle(kClosing);
    begin();
    checkKeepsLittle("--XX\r\n");
}

TEST_CASE_FIXTURE(Form, "each part's head may have exactly the maximum") {
    const std::string part = "--XX\r\nA: 12345\r\nB: 123\r\n\r\n\r\n";
    CHECK(partsOf(part + part + "--XX--").back() == "end");
    CHECK(partsOf("--XX\r\nA: 12345\r\nB: 1234\r\n\r\n" + kClosing) == Lines{"!431"});
    begin();
    CHECK(send({"--XX\r\nA: " + std::string(18, 'x')}) == Lines{"!431"});
}

TEST_CASE_FIXTURE(Form, "a fault is one error, and the rest of that request is dropped") {
    for (const char* line : {"A", "A : b", ": b", " A: b", "A: b\nC: d"}) {
        CHECK(partsOf("--XX\r\n"s + line + "\r\n\r\nx" + kClosing) == Lines{"!400"});
    }
    CHECK(partsOf(kOpening + "a\r\n--XXX\r\n\r\nb" + kClosing) ==
          Lines{"part", "body a", "part ends", "!400"});
    CHECK(partsOf("--XX-\r\n" + kClosing) == Lines{"!400"});
}

TEST_CASE_FIXTURE(Form, "a body that ends before its last delimiter is a fault") {
    CHECK(partsOf("") == Lines{"!400"});
    CHECK(partsOf("--XX\r\nA: b\r\n") == Lines{"!400"});
    CHECK(partsOf(kOpening + "half\r\n--X") == Lines{"part", "body half", "!400"});
    CHECK(partsOf(kOpening + "\r\n--XX-") == Lines{"part", "part ends", "!400"});
    CHECK(partsOf(kOpening + kClosing) == Lines{"part", "part ends", "end"});
}

TEST_CASE_FIXTURE(Form, "the boundary is found among the type's parameters") {
    for (const char* type :
         {"Multipart/Form-Data;BOUNDARY=XX", "multipart/form-data ; a=b; boundary=\"XX\" ; c=d",
          "multipart/form-data; noboundary=Y; boundary=XX"}) {
        INFO(std::string{type});
        CHECK(begin(type) == Lines{"POST /"});
        CHECK(sendAll({"--XX--"}) == Lines{"end"});
    }
    const std::string longest = "=" + std::string(69, '-');
    begin("multipart/form-data; boundary=\"" + longest + "\"");
    CHECK(sendAll({"--" + longest + "--"}) == Lines{"end"});
}

TEST_CASE_FIXTURE(Form, "a form with no fit boundary is a fault, and its head is dropped too") {
    for (const std::string& rest :
         {""s, "; boundary="s, "; boundary=\"\""s, "; boundary=" + std::string(71, 'X')}) {
        INFO(rest);
        CHECK(begin("multipart/form-data" + rest) == Lines{"!400"});
        CHECK(sendAll({"----"}).empty());
    }
}

TEST_CASE_FIXTURE(Form, "other requests, and other messages, pass through") {
    begin();
    send({"--XX?!"});
    embedded.writeInbound(bytesOf("other"));
    CHECK(take() == Lines{"bytes other"});
    sendAll({});
    CHECK(begin("multipart/form-data2; boundary=XX") == Lines{"POST /"});
    CHECK(sendAll({"--XX--"}) == Lines{"raw --XX--", "end"});
    embedded.writeInbound(HttpRequest{}, LastHttpContent{{{"A", "b"}}});
    CHECK(take() == Lines{"GET /", "end A=b"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
