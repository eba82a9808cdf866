// Sends TEXT through a handler that is named TEXT, and traces that to FILE.

#include <eddy/eddy.hpp>
#include <eddy/trace.hpp>

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    const eddy::TraceFile trace{argv[1]};
    eddy::EmbeddedChannel channel;
    channel.pipeline().addLast(argv[2], std::make_shared<eddy::StringDecoder>());
    channel.writeInbound(eddy::ByteBuf::copyOf(argv[2]));
}
