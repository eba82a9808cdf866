// Records what real Netty does in a set of small scenarios, one trace file per scenario.
// Every socket is created by this program and lives on 127.0.0.1.
//
//   usage: NettyOracle OUTPUT_DIR        (record.sh builds it, repeats it and compares the runs)

import io.netty.bootstrap.*;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.nio.*;
import io.netty.channel.socket.nio.*;
import io.netty.handler.codec.*;
import io.netty.util.concurrent.*;
import java.io.IOException;
import java.net.*;
import java.nio.channels.spi.SelectorProvider;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

public final class NettyOracle {
    // ---------------------------------------------------------------- recording

    static final List<String> trace = new ArrayList<>();

    static void log(String handler, String event) {
        synchronized (trace) {
            trace.add(Thread.currentThread().getName() + " " + handler + " " + event);
            trace.notifyAll();
        }
    }

    /** Waits until `count` lines contain `text`, then until the loops have nothing left to do. */
    static void await(String text, int count) throws Exception {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
        synchronized (trace) {
            while (trace.stream().filter(l -> l.contains(text)).count() < count) {
                if (System.nanoTime() > end) throw new AssertionError("never saw '" + text + "' in " + trace);
                trace.wait(100);
            }
        }
        settle();
    }

    static void await(String text) throws Exception { await(text, 1); }

    static void settle() throws Exception {
        for (int round = 0; round < 4; round++)
            for (EventExecutorGroup g : List.of(boss, worker, executor))
                if (!g.isShuttingDown()) g.submit(() -> { }).sync();
    }

    /** Keeps a loop busy until the returned latch is released. */
    static CountDownLatch hold(EventExecutorGroup group) throws Exception {
        CountDownLatch entered = new CountDownLatch(1), release = new CountDownLatch(1);
        group.submit(() -> { entered.countDown(); release.await(); return null; });
        entered.await();
        return release;
    }

    static ByteBuf bytes(String s) { return Unpooled.copiedBuffer(s, StandardCharsets.ISO_8859_1); }

    static ByteBuf zeros(int n) { return Unpooled.buffer(n).writeZero(n); }

    static String quote(String s) {
        StringBuilder b = new StringBuilder("\"");
        for (char c : s.toCharArray())
            b.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : c < 32 || c > 126 ? String.format("\\x%02x", (int) c) : c);
        return b.append('"').toString();
    }

    static String show(Object o) {
        if (o instanceof ByteBuf b)
            return b.readableBytes() > 32 ? b.readableBytes() + "B" : quote(b.toString(StandardCharsets.ISO_8859_1));
        if (o instanceof Channel) return "child";
        if (o instanceof ConnectException) return "ConnectException";
        return o.getClass().getSimpleName();
    }

    static void watch(String name, Future<?> future) {
        future.addListener(f -> log(name, f.isSuccess() ? "success" : f.isCancelled() ? "cancelled" : "failure " + show(f.cause())));
    }

    /** A promise whose listener is in place before the operation starts. */
    static ChannelPromise watched(String name, ChannelPromise promise) { watch(name, promise); return promise; }

    static final class Boom extends RuntimeException { }

    /** Records the chosen callbacks ("*" for all) and passes every event on unchanged. */
    static class Probe extends ChannelDuplexHandler {
        final String name;
        final Set<String> recorded;

        Probe(String name, String events) { this.name = name; this.recorded = Set.of(events.split(" ")); }

        void note(String event, Object detail) {
            if (recorded.contains("*") || recorded.contains(event))
                log(name, detail == null ? event : event + " " + (detail instanceof String s ? s : show(detail)));
        }

        void onRead(ChannelHandlerContext c, Object m) throws Exception { c.fireChannelRead(m); }

        @Override public void handlerAdded(ChannelHandlerContext c) { note("handlerAdded", null); }
        @Override public void handlerRemoved(ChannelHandlerContext c) { note("handlerRemoved", null); }
        @Override public void channelRegistered(ChannelHandlerContext c) { note("channelRegistered", null); c.fireChannelRegistered(); }
        @Override public void channelUnregistered(ChannelHandlerContext c) { note("channelUnregistered", null); c.fireChannelUnregistered(); }
        @Override public void channelActive(ChannelHandlerContext c) { note("channelActive", null); c.fireChannelActive(); }
        @Override public void channelInactive(ChannelHandlerContext c) { note("channelInactive", null); c.fireChannelInactive(); }
        @Override public void channelRead(ChannelHandlerContext c, Object m) throws Exception { note("channelRead", m); onRead(c, m); }
        @Override public void channelReadComplete(ChannelHandlerContext c) { note("channelReadComplete", null); c.fireChannelReadComplete(); }
        @Override public void userEventTriggered(ChannelHandlerContext c, Object e) { note("userEventTriggered", e); c.fireUserEventTriggered(e); }
        @Override public void channelWritabilityChanged(ChannelHandlerContext c) { note("channelWritabilityChanged", "writable=" + c.channel().isWritable()); c.fireChannelWritabilityChanged(); }
        @Override public void exceptionCaught(ChannelHandlerContext c, Throwable t) { note("exceptionCaught", t); c.fireExceptionCaught(t); }
        @Override public void bind(ChannelHandlerContext c, SocketAddress a, ChannelPromise p) { note("bind", null); c.bind(a, p); }
        @Override public void connect(ChannelHandlerContext c, SocketAddress r, SocketAddress l, ChannelPromise p) { note("connect", null); c.connect(r, l, p); }
        @Override public void close(ChannelHandlerContext c, ChannelPromise p) { note("close", null); c.close(p); }
        @Override public void deregister(ChannelHandlerContext c, ChannelPromise p) { note("deregister", null); c.deregister(p); }
        @Override public void read(ChannelHandlerContext c) { note("read", null); c.read(); }
        @Override public void write(ChannelHandlerContext c, Object m, ChannelPromise p) { note("write", m); c.write(m, p); }
        @Override public void flush(ChannelHandlerContext c) { note("flush", null); c.flush(); }
    }

    static class Inbound extends ChannelInboundHandlerAdapter {
        final String name;
        Inbound(String name) { this.name = name; }
        void onRead(ChannelHandlerContext c, Object m) { c.fireChannelRead(m); }
        @Override public void channelRead(ChannelHandlerContext c, Object m) { log(name, "channelRead " + show(m)); onRead(c, m); }
        @Override public void channelReadComplete(ChannelHandlerContext c) { log(name, "channelReadComplete"); c.fireChannelReadComplete(); }
    }

    static class Outbound extends ChannelOutboundHandlerAdapter {
        final String name;
        Outbound(String name) { this.name = name; }
        @Override public void write(ChannelHandlerContext c, Object m, ChannelPromise p) { log(name, "write " + show(m)); c.write(m, p); }
        @Override public void flush(ChannelHandlerContext c) { log(name, "flush"); c.flush(); }
    }

    // ---------------------------------------------------------------- fixture

    static EventLoopGroup boss, worker;
    static EventExecutorGroup executor;
    static volatile Channel child;
    static final List<Socket> sockets = new ArrayList<>();

    static ThreadFactory role(String name) { return task -> { Thread t = new Thread(task, name); t.setDaemon(true); return t; }; }

    static InetSocketAddress anyLoopbackPort() { return new InetSocketAddress("127.0.0.1", 0); }

    static ServerBootstrap server(Consumer<ChannelPipeline> init) {
        return new ServerBootstrap().group(boss, worker).channel(NioServerSocketChannel.class)
            .childHandler(new ChannelInitializer<Channel>() {
                @Override protected void initChannel(Channel ch) { init.accept(ch.pipeline()); child = ch; }
            });
    }

    static Channel listen(ServerBootstrap b) throws Exception {
        Channel ch = b.bind(anyLoopbackPort()).sync().channel();
        settle();
        return ch;
    }

    /** The other end: a plain blocking socket driven by the main thread. */
    static final class Peer {
        final Socket socket = new Socket();

        Peer(Channel listener, int receiveBuffer, boolean waitForChild) throws Exception {
            sockets.add(socket);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(10_000);
            if (receiveBuffer > 0) socket.setReceiveBufferSize(receiveBuffer);
            child = null;
            log("peer", "connect");
            socket.connect(listener.localAddress());
            if (!waitForChild) return;
            for (int i = 0; child == null; i++) {
                if (i == 5000) throw new AssertionError("connection was never accepted");
                Thread.sleep(2);
            }
            settle();
        }

        Peer(ServerBootstrap b) throws Exception { this(listen(b), 0, true); }

        void send(String s) throws IOException {
            log("peer", "send " + quote(s));
            socket.getOutputStream().write(s.getBytes(StandardCharsets.ISO_8859_1));
        }

        void receive(int n) throws Exception {
            byte[] got = socket.getInputStream().readNBytes(n);
            settle();
            log("peer", "received " + show(Unpooled.wrappedBuffer(got)));
        }

        void close() throws IOException { log("peer", "close"); socket.close(); }
    }

    static void onWorker(Runnable r) throws Exception { worker.submit(r).sync(); settle(); }

    static void pause() throws Exception { Thread.sleep(100); settle(); log("test", "waited"); }

    interface Body { void run() throws Exception; }

    static Path outputDir;

    static void scenario(String name, String setup, Body body) throws Exception {
        boss = new NioEventLoopGroup(1, role("boss"));
        worker = new NioEventLoopGroup(1, role("worker"));
        executor = new DefaultEventExecutorGroup(1, role("executor"));
        synchronized (trace) { trace.clear(); }
        body.run();
        settle();
        List<String> lines = new ArrayList<>(List.of("# " + name + ", recorded from Netty 4.1.48. Conventions: README.txt."));
        setup.lines().forEach(l -> lines.add("# " + l));
        synchronized (trace) { lines.addAll(trace); }
        Files.write(outputDir.resolve(name + ".txt"), lines);
        for (EventExecutorGroup g : List.of(boss, worker, executor)) g.shutdownGracefully(0, 1, TimeUnit.SECONDS).await();
        for (Socket s : sockets) s.close();
        sockets.clear();
    }

    /** Feeds chunks to a decoder in an EmbeddedChannel and records what comes out behind it. */
    static EmbeddedChannel decode(String label, ChannelHandler decoder, String... chunks) {
        log("test", "case " + label);
        EmbeddedChannel ch = new EmbeddedChannel(decoder, new Probe("P", "channelRead exceptionCaught channelInactive") {
            @Override public void exceptionCaught(ChannelHandlerContext c, Throwable t) { note("exceptionCaught", t); }
        });
        for (String chunk : chunks) {
            log("test", "feed " + quote(chunk));
            ch.writeInbound(bytes(chunk));
        }
        return ch;
    }

    static void close(EmbeddedChannel ch) { log("test", "close"); ch.finishAndReleaseAll(); }

    // ---------------------------------------------------------------- scenarios

    public static void main(String[] args) throws Exception {
        outputDir = Files.createDirectories(Path.of(args[0]));
        java.util.logging.LogManager.getLogManager().reset();  // several scenarios provoke warnings on purpose
        io.netty.util.internal.logging.InternalLoggerFactory.setDefaultFactory(io.netty.util.internal.logging.JdkLoggerFactory.INSTANCE);
        lifecycles();
        pipelines();
        flowControl();
        offloadAndClient();
        receiveSizes();
        codecs();
        loop();
        shutdownOutput();
    }

    static void lifecycles() throws Exception {
        scenario("01-server-lifecycle", """
            The listening channel's handler is S, a probe recording everything. Children record nothing.
            1. Hold the boss, call bind, attach listeners bindFuture and closeFuture, release the boss.
            2. A peer connects.
            3. Main closes the listening channel with a promise that already has the listener closePromise.""", () -> {
            CountDownLatch gate = hold(boss);
            log("test", "bind");
            ChannelFuture bound = server(p -> { }).handler(new Probe("S", "*")).bind(anyLoopbackPort());
            watch("bindFuture", bound);
            watch("closeFuture", bound.channel().closeFuture());
            gate.countDown();
            await("S read");
            new Peer(bound.channel(), 0, true);
            log("test", "close");
            bound.channel().close(watched("closePromise", bound.channel().newPromise()));
            await("handlerRemoved");
        });

        scenario("02-child-lifecycle", """
            The child initializer records initChannel, attaches the listener closeFuture and adds P, a probe
            recording everything. The peer connects, sends "ping" and closes (an orderly FIN).""", () -> {
            Peer peer = new Peer(server(p -> {
                log("initializer", "initChannel");
                watch("closeFuture", p.channel().closeFuture());
                p.addLast(new Probe("P", "*"));
            }));
            peer.send("ping");
            await("channelReadComplete");
            peer.close();
            await("handlerRemoved");
        });
    }

    static void pipelines() throws Exception {
        scenario("03-handler-order", """
            Child pipeline: I1 O1 I2 O2 I3 O3. The I handlers are inbound only and record channelRead and
            channelReadComplete; the O handlers are outbound only and record write and flush.
            I3 consumes the message and calls channel.writeAndFlush("pong"), its promise having the listener w.""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Inbound("I1"), new Outbound("O1"), new Inbound("I2"), new Outbound("O2"),
                new Inbound("I3") {
                    @Override void onRead(ChannelHandlerContext c, Object m) {
                        ((ByteBuf) m).release();
                        c.channel().writeAndFlush(bytes("pong"), watched("w", c.newPromise()));
                    }
                }, new Outbound("O3"))));
            peer.send("ping");
            peer.receive(4);
        });

        scenario("04-ctx-write-vs-channel-write", """
            Child pipeline: O1 W O2. O1 and O2 are outbound only and record write and flush. W is inbound only and
            records channelRead and channelReadComplete. In channelRead W consumes the message and calls, in order:
            ctx.write("a"), channel.write("b"), pipeline.write("c"), ctx.flush(), channel.flush().""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Outbound("O1"), new Inbound("W") {
                @Override void onRead(ChannelHandlerContext c, Object m) {
                    ((ByteBuf) m).release();
                    c.write(bytes("a"));
                    c.channel().write(bytes("b"));
                    c.pipeline().write(bytes("c"));
                    c.flush();
                    c.channel().flush();
                }
            }, new Outbound("O2"))));
            peer.send("go");
            peer.receive(3);
        });

        scenario("05-exception-in-channel-read", """
            Child pipeline: probes A B C recording channelRead, channelReadComplete, exceptionCaught, channelInactive.
            B throws Boom from channelRead when the message is "bad". The exception is passed on as far as the tail.
            The peer sends "bad", then "good". Last, main records whether the channel is still open.""", () -> {
            String events = "channelRead channelReadComplete exceptionCaught channelInactive";
            Peer peer = new Peer(server(p -> p.addLast(new Probe("A", events), new Probe("B", events) {
                @Override void onRead(ChannelHandlerContext c, Object m) {
                    if (show(m).equals("\"bad\"")) { ((ByteBuf) m).release(); throw new Boom(); }
                    c.fireChannelRead(m);
                }
            }, new Probe("C", events))));
            peer.send("bad");
            await("C channelReadComplete");
            peer.send("good");
            await("C channelReadComplete", 2);
            log("test", "open " + child.isOpen());
        });

        scenario("06-exception-in-write", """
            Child pipeline: probes A B C recording write, flush, exceptionCaught, channelInactive.
            B throws Boom from write when the message is "bad", and from flush in case flush-throws.
            Each case is one worker task that opens with a "case" line:
              write-throws  channel.writeAndFlush("bad") with the listener w1
              void-promise  channel.write("bad") with the channel's void promise
              flush-throws  channel.flush()
              not-bytes     channel.write(an Integer, not a byte buffer) with the listener w2
              good          channel.writeAndFlush("good") with the listener w3""", () -> {
            String events = "write flush exceptionCaught channelInactive";
            boolean[] flushThrows = {false};
            Peer peer = new Peer(server(p -> p.addLast(new Probe("A", events), new Probe("B", events) {
                @Override public void write(ChannelHandlerContext c, Object m, ChannelPromise promise) {
                    note("write", m);
                    if (show(m).equals("\"bad\"")) throw new Boom();
                    c.write(m, promise);
                }
                @Override public void flush(ChannelHandlerContext c) {
                    note("flush", null);
                    if (flushThrows[0]) throw new Boom();
                    c.flush();
                }
            }, new Probe("C", events))));
            onWorker(() -> { log("test", "case write-throws"); child.writeAndFlush(bytes("bad"), watched("w1", child.newPromise())); });
            onWorker(() -> { log("test", "case void-promise"); child.write(bytes("bad"), child.voidPromise()); });
            onWorker(() -> { log("test", "case flush-throws"); flushThrows[0] = true; child.flush(); flushThrows[0] = false; });
            onWorker(() -> { log("test", "case not-bytes"); child.write(7, watched("w2", child.newPromise())); });
            onWorker(() -> { log("test", "case good"); child.writeAndFlush(bytes("good"), watched("w3", child.newPromise())); });
            peer.receive(4);
        });

        scenario("07-add-remove-at-run-time", """
            Child pipeline: A Z. All handlers are probes recording handlerAdded, handlerRemoved, channelActive,
            channelRead, channelReadComplete. In its channelRead A adds N right after itself, removes itself, and only
            then passes the message on through its own (removed) context.
            The peer sends "one", then "two". Main replaces N by R. The peer sends "three" and closes.""", () -> {
            String events = "handlerAdded handlerRemoved channelActive channelRead channelReadComplete";
            Peer peer = new Peer(server(p -> p.addLast("A", new Probe("A", events) {
                @Override void onRead(ChannelHandlerContext c, Object m) {
                    c.pipeline().addAfter("A", "N", new Probe("N", events));
                    c.pipeline().remove(this);
                    c.fireChannelRead(m);
                }
            }).addLast("Z", new Probe("Z", events))));
            peer.send("one");
            await("Z channelReadComplete");
            peer.send("two");
            await("Z channelReadComplete", 2);
            log("test", "replace N R");
            child.pipeline().replace("N", "R", new Probe("R", events));
            settle();
            peer.send("three");
            await("Z channelReadComplete", 3);
            peer.close();
            await("R handlerRemoved");
        });
    }

    static void flowControl() throws Exception {
        scenario("08-half-close", """
            Child option ALLOW_HALF_CLOSURE = true. Child pipeline: P, a probe recording everything.
            The peer sends "ping", then shuts down its sending side. After a wait, main calls
            channel.writeAndFlush("late"), the peer reads it, and main closes the channel.""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Probe("P", "*"))).childOption(ChannelOption.ALLOW_HALF_CLOSURE, true));
            peer.send("ping");
            await("channelReadComplete");
            log("peer", "shutdownOutput");
            peer.socket.shutdownOutput();
            await("ChannelInputShutdownReadComplete");
            pause();
            log("test", "writeAndFlush");
            child.writeAndFlush(bytes("late"));
            peer.receive(4);
            log("test", "close");
            child.close();
            await("handlerRemoved");
        });

        scenario("09-auto-read-off", """
            Child options: AUTO_READ = false, and a fixed receive buffer of 4 bytes with up to 16 reads per pass.
            Child pipeline: P, a probe recording everything.
            The peer sends 16 bytes at once. Main then waits, calls channel.read(), waits,
            calls channel.read(), waits, and switches autoRead on.""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Probe("P", "*"))).childOption(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.RCVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(4).maxMessagesPerRead(16)));
            peer.send("aaaabbbbccccdddd");
            pause();
            for (int i = 1; i <= 2; i++) {
                log("test", "read");
                child.read();
                await("channelReadComplete", i);
                pause();
            }
            log("test", "setAutoRead true");
            child.config().setAutoRead(true);
            await("channelReadComplete", 3);
        });

        scenario("10-water-marks", """
            Child water marks: low 400, high 600. Child pipeline: P, recording channelWritabilityChanged and flush.
            One worker task makes five channel.write calls of 104 bytes (200 each with the 96-byte entry overhead),
            recording the pending total after each, and then calls channel.flush(). The socket takes all 520 bytes
            at once. Listeners w1..w5 and the writability callback record the pending total they see.""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Probe("P", "channelWritabilityChanged flush") {
                @Override public void channelWritabilityChanged(ChannelHandlerContext c) { note("channelWritabilityChanged", pending()); }
            })).childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, new WriteBufferWaterMark(400, 600)));
            onWorker(() -> {
                for (int i = 1; i <= 5; i++) {
                    String name = "w" + i;
                    child.write(zeros(104), child.newPromise().addListener(f -> log(name, (f.isSuccess() ? "success " : "failure ") + pending())));
                    log("test", "wrote " + name + " " + pending());
                }
                child.flush();
                log("test", "flushed " + pending());
            });
            peer.receive(520);
        });

        scenario("11-close-with-pending-writes", """
            Child option SO_SNDBUF = 8192; the peer sets SO_RCVBUF = 8192 before connecting and never reads.
            Child pipeline: P, a probe recording everything; the initializer attaches the listener closeFuture.
            One worker task calls on the channel, each promise having its listener beforehand:
            writeAndFlush("sent") w1; writeAndFlush(4 MiB, which cannot fit) w2; write("unflushed") w3;
            close() closePromise; a "closeReturned" line; write("late") w4.""", () -> {
            new Peer(listen(server(p -> {
                watch("closeFuture", p.channel().closeFuture());
                p.addLast(new Probe("P", "*"));
            }).childOption(ChannelOption.SO_SNDBUF, 8192)), 8192, true);
            onWorker(() -> {
                child.writeAndFlush(bytes("sent"), watched("w1", child.newPromise()));
                child.writeAndFlush(zeros(4 << 20), watched("w2", child.newPromise()));
                child.write(bytes("unflushed"), watched("w3", child.newPromise()));
                child.close(watched("closePromise", child.newPromise()));
                log("test", "closeReturned");
                child.write(bytes("late"), watched("w4", child.newPromise()));
            });
            await("handlerRemoved");
        });
    }

    static String pending() {
        return "pending=" + child.unsafe().outboundBuffer().totalPendingWriteBytes() + " writable=" + child.isWritable();
    }

    static void offloadAndClient() throws Exception {
        scenario("12-offloaded-handler", """
            Child pipeline: A X B, with X added on a one-thread executor group. All three are probes recording every
            callback except the outbound read. X passes the message on, then calls ctx.writeAndFlush twice: "a" with
            a promise made by its context (listener ctxPromise), "b" with one made by the channel (channelPromise).
            The peer sends "ping", reads two bytes and closes.
            Two threads interleave freely here, so the lines are SORTED BY HANDLER NAME (stable, ASCII order):
            only the order within one handler is meaningful.""", () -> {
            String events = "handlerAdded handlerRemoved channelRegistered channelUnregistered channelActive channelInactive "
                + "channelRead channelReadComplete userEventTriggered channelWritabilityChanged exceptionCaught write flush close";
            Peer peer = new Peer(server(p -> p.addLast(new Probe("A", events)).addLast(executor, new Probe("X", events) {
                @Override void onRead(ChannelHandlerContext c, Object m) {
                    c.fireChannelRead(m);
                    c.writeAndFlush(bytes("a"), watched("ctxPromise", c.newPromise()));
                    c.writeAndFlush(bytes("b"), watched("channelPromise", c.channel().newPromise()));
                }
            }).addLast(new Probe("B", events))));
            peer.send("ping");
            peer.receive(2);
            peer.close();
            await("A handlerRemoved");
            synchronized (trace) { trace.sort(Comparator.comparing(l -> l.split(" ")[1])); }
        });

        String client = """
            A client Bootstrap on the worker loop whose handler is P, a probe recording everything. Hold the worker,
            call connect, attach the listeners connectFuture and closeFuture, release the worker.
            """;
        scenario("13-connect-refused", client + """
            The target is a loopback port that the test has bound but not put into the listening state.
            The refusal arrives as connect readiness, after connect() has reported "in progress".""", () -> {
            Socket reserved = new Socket();
            sockets.add(reserved);
            reserved.bind(anyLoopbackPort());
            connect(reserved.getLocalSocketAddress());
            await("handlerRemoved");
        });

        scenario("14-connect-and-close", client + """
            The target is the test's own plain listening socket. Once connected, main closes the channel.""", () -> {
            try (ServerSocket target = new ServerSocket()) {
                target.bind(anyLoopbackPort());
                Channel ch = connect(target.getLocalSocketAddress());
                await("P read");
                log("test", "close");
                ch.close();
                await("handlerRemoved");
            }
        });
    }

    static Channel connect(SocketAddress target) throws Exception {
        CountDownLatch gate = hold(worker);
        log("test", "connect");
        ChannelFuture f = new Bootstrap().group(worker).channel(NioSocketChannel.class).handler(new Probe("P", "*")).connect(target);
        watch("connectFuture", f);
        watch("closeFuture", f.channel().closeFuture());
        gate.countDown();
        return f.channel();
    }

    static void receiveSizes() throws Exception {
        scenario("15-adaptive-sizes-socket", """
            Default receive allocator of 4.1.48 (minimum 64, initial 1024, maximum 65536) on a real connection.
            For each burst: hold the worker, have the peer send that many bytes, let them arrive, release the worker.
            P records channelRead as bytesRead/bufferCapacity, and channelReadComplete.""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Probe("P", "channelRead channelReadComplete") {
                @Override public void channelRead(ChannelHandlerContext c, Object m) {
                    ByteBuf b = (ByteBuf) m;
                    note("channelRead", b.readableBytes() + "/" + b.capacity());
                    b.release();
                }
            })));
            int passes = 0;
            for (int burst : new int[] {600, 100, 100, 100, 600, 5000, 100, 20000, 100, 100, 100}) {
                CountDownLatch gate = hold(worker);
                log("peer", "send " + burst + "B");
                peer.socket.getOutputStream().write(new byte[burst]);
                Thread.sleep(20);
                gate.countDown();
                await("channelReadComplete", ++passes);
            }
        });

        scenario("16-adaptive-sizes-model", """
            No socket: the adaptive allocator's handle is driven as the read loop would drive it, with autoRead on and
            at most 16 reads per pass. Each "pass" line starts with `available` bytes waiting; every read takes
            min(offered, what is left); a read of 0 ends the pass; bytes left over are dropped. `reads` lists
            bytesRead/offered and `next` is the size the following pass will offer first.
            Each case starts a fresh handle with the given minimum, initial and maximum.""", () -> {
            int[] mixed = {1024, 1024, 100, 100, 100, 100, 2_000_000, 100, 100, 20000, 100, 100};
            int[] trickle = new int[18];
            Arrays.fill(trickle, 1);
            model(64, 1024, 65536, mixed);
            model(64, 2048, 65536, mixed);
            model(64, 160, 65536, trickle);
            model(64, 64, 65536, 1000, 10, 10, 300, 10, 10);
        });
    }

    static void model(int min, int initial, int max, int... passes) {
        log("test", "case " + min + " " + initial + " " + max);
        RecvByteBufAllocator.Handle h = new AdaptiveRecvByteBufAllocator(min, initial, max).maxMessagesPerRead(16).newHandle();
        ChannelConfig config = new EmbeddedChannel().config();
        for (int available : passes) {
            h.reset(config);
            StringJoiner reads = new StringJoiner(",");
            for (int left = available; ; ) {
                int offered = h.guess(), got = Math.min(offered, left);
                left -= got;
                reads.add(got + "/" + offered);
                h.attemptedBytesRead(offered);
                h.lastBytesRead(got);
                if (got == 0) break;
                h.incMessagesRead(1);
                if (!h.continueReading()) break;
            }
            h.readComplete();
            log("allocator", "pass available=" + available + " reads=" + reads + " next=" + h.guess());
        }
    }

    static void codecs() throws Exception {
        String embedded = """
            Each case is a new EmbeddedChannel holding the decoder and then P, which records channelRead,
            channelInactive and exceptionCaught (which it swallows). Each "feed" line is one writeInbound call.
            """;
        scenario("17-length-field-too-long", embedded + """
            Length-field decoder: maximum frame 8 (header included), 2-byte big-endian length at offset 0,
            adjustment 0, strip 2. failFast is on except in case fail-late. Case corrupt uses adjustment -2.
            Note that the length 10 is printed as \\n.""", () -> {
            String[] split = {"\0\6limits", "\0\12wxyz", "wxy", "wxy\0\2ok", "\0\2hi"};
            close(decode("fail-fast", new LengthFieldBasedFrameDecoder(8, 0, 2, 0, 2, true), split));
            close(decode("fail-late", new LengthFieldBasedFrameDecoder(8, 0, 2, 0, 2, false), split));
            close(decode("one-chunk", new LengthFieldBasedFrameDecoder(8, 0, 2, 0, 2, true), "\0\2hi\0\7toolong\0\2ok", "\0\2go"));
            close(decode("corrupt", new LengthFieldBasedFrameDecoder(8, 0, 2, -2, 2, true), "\0\1", "\0\4ok"));
        });

        scenario("18-line-too-long", embedded + """
            Cases line-*: line decoder, maximum 4, delimiter stripped; failFast is off except in line-fail-fast.
            Cases delimiter-*: delimiter decoder, maximum 4, delimiter ";", stripped, failFast on (its default).""", () -> {
            String[] split = {"four\r\n", "toolo", "ng", "!\nok\n"};
            close(decode("line-fail-late", new LineBasedFrameDecoder(4), split));
            close(decode("line-fail-fast", new LineBasedFrameDecoder(4, true, true), split));
            close(decode("line-one-chunk", new LineBasedFrameDecoder(4), "hi\n\ntoolong\nok\nend"));
            close(decode("line-split-crlf", new LineBasedFrameDecoder(4), "abc\r", "\n", "four\r", "\n"));
            close(decode("delimiter-split", new DelimiterBasedFrameDecoder(4, bytes(";")), "toolo", "ng;ok;"));
            close(decode("delimiter-one-chunk", new DelimiterBasedFrameDecoder(4, bytes(";")), "hi;toolong;ok;", "go;"));
        });

        scenario("19-decoder-rules", embedded + """
            D is a ByteToMessageDecoder that emits 2-byte frames and records each decode call with the bytes on offer.
              plain          D also records decodeLast, where it emits whatever is left
              removed        the test removes D while it holds one byte
              removes-self   D removes itself inside decode, after taking one frame
              no-progress    D emits "x" without consuming anything; the channel is left open""", () -> {
            close(decode("plain", new Pairs("plain"), "a", "bcdef", "g"));
            EmbeddedChannel ch = decode("removed", new Pairs("removed"), "abc");
            log("test", "remove D");
            ch.pipeline().removeFirst();
            close(ch);
            close(decode("removes-self", new Pairs("removes-self"), "abcde"));
            decode("no-progress", new Pairs("no-progress"), "ab");
        });
    }

    static final class Pairs extends ByteToMessageDecoder {
        final String mode;
        Pairs(String mode) { this.mode = mode; }

        @Override protected void decode(ChannelHandlerContext c, ByteBuf in, List<Object> out) {
            log("D", "decode " + show(in));
            if (mode.equals("no-progress")) out.add(bytes("x"));
            else if (in.readableBytes() >= 2) out.add(in.readBytes(2));
            if (mode.equals("removes-self")) c.pipeline().remove(this);
        }

        @Override protected void decodeLast(ChannelHandlerContext c, ByteBuf in, List<Object> out) {
            log("D", "decodeLast " + show(in));
            if (in.isReadable()) out.add(in.readBytes(in.readableBytes()));
        }
    }

    static void loop() throws Exception {
        scenario("20-accept-batch", """
            The listening channel's handler is S, recording channelRead and channelReadComplete. Hold the boss, connect
            three peers, release the boss. 4.1.48 takes ONE connection per pass although its limit is 16. That is a
            defect, fixed in 4.1.69; by the later source, all three reads would share one channelReadComplete.""", () -> {
            Channel listener = listen(server(p -> { }).handler(new Probe("S", "channelRead channelReadComplete")));
            CountDownLatch gate = hold(boss);
            for (int i = 0; i < 3; i++) new Peer(listener, 0, false);
            Thread.sleep(20);
            gate.countDown();
            await("channelRead child", 3);
        });

        scenario("21-task-batches", """
            A worker loop with no channels. A first task queues 200 counting tasks.
            A tail task (run once at the end of a loop pass) records how many counting tasks have run; the
            first counting task of each pass queues it. The first task is itself number 1 of its pass, hence 63.
            Each case uses a new loop with the given ioRatio.""", () -> {
            for (int ratio : new int[] {50, 1, 100}) {
                log("test", "case ioRatio=" + ratio);
                NioEventLoopGroup group = new NioEventLoopGroup(1, role("worker"));
                group.setIoRatio(ratio);
                NioEventLoop loop = (NioEventLoop) group.next();
                CountDownLatch done = new CountDownLatch(1);
                int[] ran = {0};
                boolean[] tailQueued = {false};
                Runnable tail = () -> {
                    tailQueued[0] = false;
                    log("tail", "passEnded ran=" + ran[0]);
                    if (ran[0] == 200) done.countDown();
                };
                loop.execute(() -> {
                    for (int i = 0; i < 200; i++) loop.execute(() -> {
                        ran[0]++;
                        if (!tailQueued[0]) { tailQueued[0] = true; loop.executeAfterEventLoopIteration(tail); }
                    });
                });
                done.await();
                group.shutdownGracefully(0, 1, TimeUnit.SECONDS).await();
            }
        });

        scenario("22-selector-rebuild", """
            A worker loop whose select strategy is replaced: once armed (by a task) it answers "0 keys ready" at once,
            1100 times, which is what a selector that wakes for no reason looks like. At the start of each pass it
            checks whether the selector was replaced, and records how many empty passes had been made by then.
            In case task-at-300 the strategy queues a no-op task during its 300th answer.""", () -> {
            spin("undisturbed", -1);
            spin("task-at-300", 300);
        });

        scenario("23-graceful-shutdown", """
            Child pipeline: P, a probe recording everything; the initializer attaches the listener closeFuture.
            With one idle connection open, a worker task schedules a timer an hour away (listener timer).
            Main calls shutdownGracefully(quiet 1 s, timeout 5 s) on the worker group, waits for handlerRemoved,
            submits a task during the quiet period, waits for termination and submits another.""", () -> {
            new Peer(server(p -> {
                watch("closeFuture", p.channel().closeFuture());
                p.addLast(new Probe("P", "*"));
            }));
            onWorker(() -> watch("timer", worker.schedule(() -> { }, 1, TimeUnit.HOURS)));
            // The loop must be asleep when the call arrives, as it is on an idle server.
            Thread.sleep(50);
            log("test", "shutdownGracefully");
            Future<?> terminated = worker.shutdownGracefully(1, 5, TimeUnit.SECONDS);
            await("handlerRemoved");
            log("test", "execute");
            worker.execute(() -> log("task", "ran"));
            terminated.await();
            log("test", "terminated");
            try {
                worker.execute(() -> log("task", "ran"));
            } catch (RuntimeException e) {
                log("test", "rejected " + show(e));
            }
        });
    }

    static void shutdownOutput() throws Exception {
        scenario("24-shutdown-output", """
            Child pipeline: P, a probe recording everything.
            One worker task calls on the channel, each promise having its listener beforehand:
            writeAndFlush("sent") w1; write("unflushed") w2; shutdownOutput() shutdown; a "shutdownReturned" line;
            writeAndFlush("late") w3; shutdownOutput() again. Failures are recorded without their class.
            The peer reads to the end of the stream, sends "ping" and closes.""", () -> {
            Peer peer = new Peer(server(p -> p.addLast(new Probe("P", "*"))));
            java.util.function.Function<String, ChannelPromise> outcome =
                name -> child.newPromise().addListener(f -> log(name, f.isSuccess() ? "success" : "failure"));
            onWorker(() -> {
                child.writeAndFlush(bytes("sent"), outcome.apply("w1"));
                child.write(bytes("unflushed"), outcome.apply("w2"));
                ((NioSocketChannel) child).shutdownOutput(outcome.apply("shutdown"));
                log("test", "shutdownReturned");
                child.writeAndFlush(bytes("late"), outcome.apply("w3"));
                ((NioSocketChannel) child).shutdownOutput(outcome.apply("again"));
            });
            peer.receive(32);
            peer.send("ping");
            await("channelReadComplete");
            peer.close();
            await("handlerRemoved");
        });
    }

    static void spin(String label, int taskAt) throws Exception {
        log("test", "case " + label);
        java.lang.reflect.Field selector = NioEventLoop.class.getDeclaredField("unwrappedSelector");
        selector.setAccessible(true);
        NioEventLoop[] loop = {null};
        Object[] seen = {null};  // null until armed
        int[] answers = {0};
        CountDownLatch done = new CountDownLatch(1);
        SelectStrategy strategy = (poll, hasTasks) -> {
            if (seen[0] == null || done.getCount() == 0) return hasTasks ? poll.get() : SelectStrategy.SELECT;
            if (selector.get(loop[0]) != seen[0]) {
                seen[0] = selector.get(loop[0]);
                log("loop", "rebuilt after=" + answers[0]);
            }
            if (++answers[0] == taskAt) loop[0].execute(() -> { });
            if (answers[0] == 1100) done.countDown();
            return 0;
        };
        NioEventLoopGroup group = new NioEventLoopGroup(1, role("worker"), SelectorProvider.provider(), () -> strategy);
        loop[0] = (NioEventLoop) group.next();
        loop[0].submit(() -> seen[0] = selector.get(loop[0]));
        done.await();
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).await();
    }
}
