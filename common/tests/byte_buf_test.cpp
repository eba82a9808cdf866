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

TEST_CASE("a buffer can append another, or itself, which stays readable") {
    ByteBuf buffer = ByteBuf::copyOf("ab");
    ByteBuf other = ByteBuf::copyOf("-cd");
    other.skipBytes(1);
    CHECK(buffer.writeBytes(other).writeBytes(buffer).toString() == "abcdabcd");
    CHECK(other.toString() == "cd");
}

TEST_CASE("the name of a write gives its width, whatever the type of the value") {
    ByteBuf buffer;
    buffer.writeU8('\xff').writeU16(std::size_t{0x0102}).writeU32(0x03040506, std::endian::little);
    buffer.writeU64(UINT64_MAX - 1);
    CHECK(buffer.toString() == "\xff\x01\x02\x06\x05\x04\x03\xff\xff\xff\xff\xff\xff\xff\xfe");
    CHECK(buffer.getU8(1) == 1);
    CHECK(buffer.getU16(1, std::endian::little) == 0x0201);
    CHECK(buffer.getU32(3) == 0x06050403);
    CHECK(buffer.getU64(7) == UINT64_MAX - 1);
    CHECK(buffer.readU8() == 255);
    CHECK(buffer.readU16() == 0x0102);
    CHECK(buffer.readU32(std::endian::little) == 0x03040506);
    CHECK(buffer.readU64() == UINT64_MAX - 1);
}

TEST_CASE("a value that does not fit its width is refused, and changes nothing") {
    ByteBuf buffer;
    buffer.writeU8(255).writeU16(65535).writeU32(UINT32_MAX);
    CHECK(errorFrom([&] { buffer.writeU16(65536); }) ==
          "invalid_argument: 65536 does not fit in an unsigned integer of 16 bits");
    CHECK(errorFrom([&] { buffer.writeU64(-1); }) ==
          "invalid_argument: -1 does not fit in an unsigned integer of 64 bits");
    CHECK_THROWS_AS(buffer.writeU8(256), std::invalid_argument);
    CHECK_THROWS_AS(buffer.writeU32(std::uint64_t{1} << 32U), std::invalid_argument);
    CHECK_THROWS_AS(buffer.setU8(0, 256), std::invalid_argument);
    CHECK(buffer.toString() == std::string(7, '\xff'));
}

TEST_CASE("an integer can be set among the readable bytes, and nowhere else") {
    ByteBuf buffer;
    buffer.writeBytes("read").writeBytes(std::string(15, '.')).skipBytes(4);
    buffer.setU8(0, 'a').setU16(1, 0x6263).setU32(3, 0x67666564, std::endian::little);
    buffer.setU64(7, 0x68696a6b6c6d6e6f);
    CHECK_THROWS_AS(buffer.setU16(14, 0), std::out_of_range);
    CHECK_THROWS_AS(buffer.setU8(SIZE_MAX, 0), std::out_of_range);
    CHECK(buffer.toString() == "abcdefghijklmno");
}

TEST_CASE("a hex dump shows the readable bytes, and is safe on a terminal") {
    ByteBuf buffer = ByteBuf::copyOf("-GET / HTTP/1.1\r\n\x1b\xff~");
    buffer.skipBytes(1);
    CHECK(buffer.hexDump() ==
          "00000000  47 45 54 20 2f 20 48 54 54 50 2f 31 2e 31 0d 0a  |GET / HTTP/1.1..|\n"
          "00000010  1b ff 7e                                         |..~|\n");
    CHECK(ByteBuf{}.hexDump().empty());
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
