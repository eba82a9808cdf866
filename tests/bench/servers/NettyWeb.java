import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import io.netty.handler.ssl.*;
import io.netty.handler.stream.*;
import io.netty.util.ResourceLeakDetector;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * Answers /hello, and anything else with the file that its first argument names. It sends no Date.
 * With a certificate and a key as well, it speaks TLS through the JDK.
 */
public final class NettyWeb extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final byte[] HELLO = "hello".getBytes();
    private static File file;
    private static SslContext tls;

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request)
            throws IOException {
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
        if (tls == null) {
            ctx.write(new DefaultFileRegion(file, 0, file.length()));
        } else {  // past the codec, which takes no stream
            ctx.pipeline().context(HttpServerCodec.class).write(new ChunkedNioFile(file, 65536));
        }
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

    public static void main(String[] args) throws InterruptedException, IOException {
        file = new File(args[0]);
        if (args.length > 1) {
            tls = SslContextBuilder.forServer(new File(args[1]), new File(args[2]))
                    .protocols("TLSv1.3").ciphers(List.of("TLS_AES_256_GCM_SHA384")).build();
        }
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        Channel server = new ServerBootstrap()
                .group(new NioEventLoopGroup(1), new NioEventLoopGroup(1))
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel child) {
                        if (tls != null) {
                            child.pipeline().addLast(tls.newHandler(child.alloc()), new ChunkedWriteHandler());
                        }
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
