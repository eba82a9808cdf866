// SHA-1 (RFC 3174) and Base64 (RFC 4648), as far as the handshake needs them. They are here because
// the library depends on nothing but the standard library, which has neither.

#include <array>
#include <bit>
#include <cstdint>

#include <eddy/byte_buf.hpp>
#include <eddy/detail/websocket_key.hpp>

namespace eddy::detail {
namespace {

constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

using Sha1State = std::array<std::uint32_t, 5>;

/// A round's function of three words, plus its constant.
std::uint32_t sha1Mix(std::size_t round, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    if (round < 20) {
        return ((b & c) | (~b & d)) + 0x5A827999U;
    }
    if (round >= 40 && round < 60) {
        return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDCU;
    }
    return (b ^ c ^ d) + (round < 40 ? 0x6ED9EBA1U : 0xCA62C1D6U);
}

/// Takes 64 bytes from `in`.
void absorbBlock(Sha1State& state, ByteBuf& in) {
    std::array<std::uint32_t, 80> words{};
    Sha1State working = state;
    for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = i < 16
                       ? in.readU32()
                       : std::rotl(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
        const auto [a, b, c, d, e] = working;
        working = {std::rotl(a, 5) + sha1Mix(i, b, c, d) + e + words[i], a, std::rotl(b, 30), c, d};
    }
    for (std::size_t i = 0; i < state.size(); ++i) {
        state[i] += working[i];
    }
}

ByteBuf sha1Of(std::string_view text) {
    ByteBuf padded = ByteBuf::copyOf(text);
    padded.writeU8(0x80);
    while (padded.readableBytes() % 64 != 56) {
        padded.writeU8(0);
    }
    padded.writeU64(8 * text.size());
    Sha1State state{0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    while (padded.isReadable()) {
        absorbBlock(state, padded);
    }
    ByteBuf digest;
    for (const std::uint32_t word : state) {
        digest.writeU32(word);
    }
    return digest;
}

}  // namespace

bool isWebSocketKey(std::string_view key) noexcept {
    return key.size() == 24 && key.find_first_not_of(kBase64Digits) == 22 && key.ends_with("==");
}

std::string webSocketAcceptFor(std::string_view key) {
    ByteBuf digest = sha1Of(std::string{key} + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
    digest.writeU8(0);  // 20 bytes are one short of seven groups of three
    std::string text;
    for (; digest.isReadable(); digest.skipBytes(3)) {
        const std::uint64_t group = digest.getUnsigned(0, 3, std::endian::big);
        for (const unsigned shift : {18U, 12U, 6U, 0U}) {
            text += kBase64Digits[(group >> shift) % 64];
        }
    }
    text.back() = '=';
    return text;
}

}  // namespace eddy::detail
