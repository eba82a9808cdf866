import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import io.netty.util.ResourceLeakDetector;
import java.io.File;
import java.net.InetSocketAddress;

/** Answers /hello, and anything else with the file that its argument names. It sends no Date. */
public final class NettyWeb extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final byte[] HELLO = "hello".getBytes();
    private static File file;

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
        if (request.uri().equals("/hello")) {
            HttpResponse whole = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(HELLO));
            whole.headers().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN);
            HttpUtil.setContentLength(whole, HELLO.length);
            ctx.write(whole, ctx.voidPromise());
            return;
        }
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        HttpUtil.setContentLength(head, file.length());
        ctx.write(head);
        ctx.write(new DefaultFileRegion(file, 0, file.length()));
        ctx.write(LastHttpContent.EMPTY_LAST_CONTENT);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
        ctx.flush();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        ctx.close();
    }

    public static void main(String[] args) throws InterruptedException {
        file = new File(args[0]);
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        Channel server = new ServerBootstrap()
                .group(new NioEventLoopGroup(1), new NioEventLoopGroup(1))
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel child) {
                        child.pipeline().addLast(
                                new HttpServerCodec(), new HttpObjectAggregator(1 << 20), new NettyWeb());
                    }
                })
                .bind("127.0.0.1", 0).sync().channel();
        int port = ((InetSocketAddress) server.localAddress()).getPort();
        System.out.println("listening on 127.0.0.1:" + port);
        server.closeFuture().sync();
    }
}
