#pragma once

namespace eddy::detail {

/// What a key carries: the object that owns the descriptor and knows what to do with it.
/// No call may block, and each must cope with finding that there is nothing to do after all.
class Selectable {
public:
    virtual ~Selectable() = default;

    /// A connect has ended, in success or failure.
    virtual void onConnectable() {}

    /// There is room to write.
    virtual void onWritable() {}

    /// There are bytes to read or connections to accept, or the stream has ended or failed.
    virtual void onReadable() {}

    /// The loop cannot serve this key any longer. Cancel it, then close the descriptor.
    virtual void closeNow() = 0;
};

}  // namespace eddy::detail
