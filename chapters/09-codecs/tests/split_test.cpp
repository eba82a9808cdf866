#include <random>

#include <eddy/detail/messages.hpp>

#include "decoding.hpp"

namespace eddy::testing {
namespace {

/// Random streams over a small alphabet, so that delimiters, long frames and bad lengths are
/// common.
class Splitter {
public:
    explicit Splitter(unsigned seed) : random_{seed} {}

    std::size_t below(std::size_t limit) { return random_() % limit; }
    bool coin() { return below(2) == 0; }

    void checkEverySplitAgrees(std::string_view alphabet, const std::function<NewHandler()>& make) {
        std::string stream(1 + below(60), '\0');
        std::ranges::generate(stream, [&] { return alphabet[below(alphabet.size())]; });
        INFO("the stream is ", quote(stream));
        const Lines whole = decodeAll(make(), {stream});
        for (const std::size_t longest : {1U, 3U, 12U}) {
            REQUIRE(decodeAll(make(), split(stream, longest)) == whole);
        }
    }

private:
    Lines split(const std::string& stream, std::size_t longest) {
        Lines pieces;
        for (std::size_t start = 0; start < stream.size(); start += pieces.back().size()) {
            pieces.push_back(stream.substr(start, 1 + below(longest)));
        }
        return pieces;
    }

    static Lines decodeAll(NewHandler decoder, const Lines& pieces) {
        Decoding decoding{std::move(decoder)};
        Lines output = decoding.feed(pieces);
        std::ranges::copy(decoding.finish(), std::back_inserter(output));
        return output;
    }

    std::mt19937 random_;
};

TEST_SUITE_BEGIN("splits");

TEST_CASE("a decoder's output never depends on how its input was split") {
    for (unsigned seed = 1; seed <= 300; ++seed) {
        INFO("seed ", seed);
        Splitter splitter{seed};
        const std::size_t maximum = 3 + splitter.below(5);
        const bool strip = splitter.coin();
        const bool failFast = splitter.coin();
        const LengthField field{.offset = splitter.below(2),
                                .width = 1 + splitter.below(2),
                                .adjustment = static_cast<int>(splitter.below(4)) - 2,
                                .strip = splitter.below(4),
                                .failFast = failFast};

        splitter.checkEverySplitAgrees("aab\r\n", [&] {
            return std::make_shared<LineBasedFrameDecoder>(maximum, LineOptions{strip, failFast});
        });
        splitter.checkEverySplitAgrees("xxxabc", [&] {
            return std::make_shared<DelimiterBasedFrameDecoder>(maximum, Lines{"abc", "b", "ca"},
                                                                DelimiterOptions{strip, failFast});
        });
        splitter.checkEverySplitAgrees({"\0\0\0\0\1\2\3\7", 8}, [&] {
            return std::make_shared<LengthFieldBasedFrameDecoder>(maximum, field);
        });
    }
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
