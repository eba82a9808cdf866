import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.ResourceLeakDetector;
import java.nio.file.Files;
import java.nio.file.Path;

/** What micro.cpp measures, on Netty. The argument is "hop" or "execute". */
public final class NettyMicro {
    private static final int TRIALS = 8;
    private static long ran;

    /** Java has no call that pins a thread. */
    private static Void pinTo(int cpu) throws Exception {
        String thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString();
        if (new ProcessBuilder("taskset", "-pc", "" + cpu, thread).start().waitFor() != 0) {
            throw new IllegalStateException("taskset failed");
        }
        return null;
    }

    private static class In extends ChannelInboundHandlerAdapter {}

    /** Ten classes, as a real pipeline has, so that the compiler cannot inline one into the next. */
    private static ChannelHandler[] handlers() {
        return new ChannelHandler[] {
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
            new In() { public void channelRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); } },
        };
    }

    private static double timeEventThrough(EventLoop loop, ChannelHandler... handlers) throws Exception {
        final int events = 2_000_000;
        Channel channel = new NioSocketChannel();  // never connected
        loop.register(channel).sync();
        ChannelPipeline pipeline = channel.pipeline().addLast(handlers).addLast(new In() {
            public void channelRead(ChannelHandlerContext c, Object m) { ran++; }
        });
        return loop.submit(() -> {
            long start = System.nanoTime();
            for (int i = 0; i < events; i++) {
                pipeline.fireChannelRead("message");
            }
            return (double) (System.nanoTime() - start) / events;
        }).get();
    }

    private static double timeHop(EventLoop loop) throws Exception {
        ChannelHandler[] handlers = handlers();
        return (timeEventThrough(loop, handlers) - timeEventThrough(loop)) / handlers.length;
    }

    private static double timeExecute(EventLoop loop) throws Exception {
        final int batches = 50;
        final int batch = 100_000;
        Runnable task = () -> ran++;
        long start = System.nanoTime();
        for (int b = 0; b < batches; b++) {
            for (int i = 0; i < batch; i++) {
                loop.execute(task);
            }
            loop.submit(() -> {}).sync();
        }
        return (double) (System.nanoTime() - start) / batches / batch;
    }

    public static void main(String[] args) throws Exception {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        EventLoop loop = new NioEventLoopGroup(1).next();
        loop.submit(() -> pinTo(0)).sync();
        pinTo(1);
        for (int trial = 0; trial < TRIALS; trial++) {
            System.out.println(args[0].equals("hop") ? timeHop(loop) : timeExecute(loop));
        }
        System.exit(0);
    }
}
