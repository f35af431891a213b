package planted;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Ways to hold a thread up for about 200 ms. */
public final class Spikes {
    public static final int MILLISECONDS = 200;
    private static final List<Object> LIVE = new ArrayList<>();
    private static volatile long sink;
    private static Socket client;

    public static void compute() {
        for (long end = System.nanoTime() + MILLISECONDS * 1_000_000L; System.nanoTime() < end; ) {
            for (int step = 0; step < 10_000; step++) sink += step;
        }
    }

    public static void future() {
        var later = CompletableFuture.delayedExecutor(MILLISECONDS, TimeUnit.MILLISECONDS);
        CompletableFuture.runAsync(() -> {}, later).join();
    }

    public static void socket() throws IOException {
        if (client == null) {
            var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
            Thread.ofPlatform().daemon().start(() -> answerSlowly(server));
            client = new Socket(server.getInetAddress(), server.getLocalPort());
        }
        client.getOutputStream().write(1);
        client.getInputStream().read();
    }

    public static void file() throws IOException {
        byte[] block = new byte[1 << 20];
        try (var file = new RandomAccessFile("backup.bin", "rw")) {
            for (long end = System.nanoTime() + MILLISECONDS * 1_000_000L; System.nanoTime() < end; ) {
                file.seek(0);
                for (int part = 0; part < 8; part++) file.write(block);
                file.getFD().sync();
            }
        }
    }

    /** Gives a full collection enough to do. */
    public static void fillHeap() {
        Object[] chain = null;
        for (int count = 0; count < 8_000_000; count++) chain = new Object[] {chain};
        LIVE.add(chain);
    }

    public static void sleep() {
        try {
            Thread.sleep(MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void answerSlowly(ServerSocket server) {
        try (var asking = server.accept()) {
            while (asking.getInputStream().read() >= 0) {
                sleep();
                asking.getOutputStream().write(1);
            }
        } catch (IOException ended) {
            // The server has stopped.
        }
    }
}
