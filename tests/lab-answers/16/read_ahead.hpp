#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <memory>

#include <eddy/byte_buf.hpp>
#include <eddy/detail/file_descriptor.hpp>
#include <eddy/detail/uring_transport.hpp>

namespace eddy::lab16 {

/// Reads a file from its start, in pieces, with several reads under way at once. The loop only.
class ReadAhead final : public detail::Participant {
public:
    struct Settings {
        std::size_t pieceSize;
        std::size_t window;  // how many pieces may be under way, or waiting to be wanted
        std::function<void(ByteBuf)> onPiece;
        std::function<void(const std::exception_ptr&)> onEnd;  // null if all went well
    };

    /// It keeps itself alive, and its file open, until it has called `onEnd`.
    static std::shared_ptr<ReadAhead> start(detail::Proactor& proactor, detail::FileDescriptor file,
                                            Settings settings) {
        auto reader = std::make_shared<ReadAhead>(std::move(file), std::move(settings));
        reader->join(proactor, reader);
        reader->markDue();
        return reader;
    }

    ReadAhead(detail::FileDescriptor file, Settings settings)
        : file_{std::move(file)}, settings_{std::move(settings)} {}

    /// Allows `count` more calls of `onPiece`. At first none is allowed.
    void want(std::size_t count);

    /// No more pieces come, and the end's cause is a CancellationException.
    void stop();

private:
    bool prepare() override;
    void react() override;
    void closeNow() override { stop(); }

    detail::FileDescriptor file_;
    Settings settings_;

    // lab: begin state
    struct Piece final : detail::Operation {
        Piece(ReadAhead& reader, std::uint64_t start)
            : Operation{reader},
              bytes{ByteBufAllocator::unpooled().buffer(reader.settings_.pieceSize)},
              offset{start} {}

        void onResult(const detail::Completion& completion) override;
        bool isDone() const noexcept { return isLast || bytes.writableBytes() == 0; }

        ByteBuf bytes;
        std::uint64_t offset;
        std::exception_ptr failure;
        bool isLast = false;
    };

    bool hasNews() const;
    void passOnFirst();

    std::list<Piece> pieces_;  // a list, since they must not move
    std::uint64_t nextOffset_ = 0;
    std::size_t wanted_ = 0;
    bool isEnding_ = false;
    std::exception_ptr cause_;
    // lab: end state
};

}  // namespace eddy::lab16
