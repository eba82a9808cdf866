#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("writes add at the back of a buffer, and reads take from the front") {
    ByteBuf buffer;
    buffer.writeBytes("hello").writeBytes(" world");
    CHECK(buffer.readBytes(5).toString() == "hello");
    buffer.skipBytes(1);
    buffer.writeBytes(pattern(1000));
    CHECK(buffer.toString() == "world" + pattern(1000));
}

TEST_CASE("a buffer can append its own bytes") {
    ByteBuf buffer = ByteBuf::copyOf("ab");
    CHECK(buffer.writeBytes(buffer.view()).toString() == "abab");
}

TEST_CASE("integers are big-endian unless asked otherwise") {
    ByteBuf buffer;
    buffer.writeInt<std::int16_t>(-2).writeInt<std::uint32_t>(0x01020304, std::endian::little);
    CHECK(buffer.toString() == "\xff\xfe\x04\x03\x02\x01");
    CHECK(buffer.getUnsigned(2, 3, std::endian::big) == 0x040302);
    CHECK(buffer.readInt<std::int16_t>() == -2);
    CHECK(buffer.readInt<std::uint32_t>(std::endian::little) == 0x01020304);
}

TEST_CASE("asking a buffer for too much throws, and changes nothing") {
    ByteBuf buffer = ByteBuf::copyOf("abc");
    CHECK_THROWS_AS(buffer.readInt<std::uint32_t>(), std::out_of_range);
    CHECK_THROWS_AS(buffer.getInt<char>(SIZE_MAX), std::out_of_range);
    CHECK_THROWS_AS(buffer.commit(1), std::out_of_range);
    CHECK_THROWS_AS(ByteBufAllocator::unpooled().buffer(SIZE_MAX), std::length_error);
    CHECK(buffer.toString() == "abc");
}

}  // namespace
}  // namespace eddy::testing
