#include <eddy/detail/dispatch.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
// lab: begin dispatch
namespace {

void processSelectedKey(SelectionKey key, Ops readyOps) {
    if (!key.isValid()) {
        return;  // something earlier in this batch has closed it
    }
    EDDY_TRACE_SPAN("ready", {"fd", key.fd()}, {"ops", toString(readyOps)});
    Selectable& attachment = key.attachment();
    // Any callback may cancel the key or drop an interest, so ask again before each.
    const auto isReady = [&](Ops ops) { return any(ops & readyOps & key.interestOps()); };

    if (isReady(Ops::Connect)) {
        // A connected socket is nearly always writable, so this interest would fire for ever.
        key.setInterestOps(key.interestOps() - Ops::Connect);
        attachment.onConnectable();
    }
    if (isReady(Ops::Write)) {
        attachment.onWritable();  // before reading: a write frees memory, and a read takes more
    }
    if (isReady(Ops::Read | Ops::Accept)) {
        attachment.onReadable();
    }
}

}  // namespace

void dispatchSelectedKeys(Selector& selector) {
    EDDY_TRACE_SPAN("io", {"keys", selector.selectedKeys().size()});
    for (const auto& [key, readyOps] : selector.selectedKeys()) {
        try {
            processSelectedKey(key, readyOps);
        } catch (...) {
            logCurrentException("a ready key's attachment");
            closeKey(key);
        }
    }
}

void closeKey(SelectionKey key) {
    try {
        if (key.isValid()) {
            key.attachment().closeNow();
        }
    } catch (...) {
        logCurrentException("closing a key's attachment");
    }
    key.cancel();
}
// lab: end dispatch

}  // namespace eddy::detail
