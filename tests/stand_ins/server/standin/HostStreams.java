package standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.function.Consumer;

/** Puts pipes in place of the standard streams of the host, which runs in this process. */
final class HostStreams {
    private static final String END = "\0";

    final BufferedReader console = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final Pipe input = Pipe.open();
    private final Pipe output = Pipe.open();
    private final PrintStream toHost = new PrintStream(Channels.newOutputStream(input.sink()), true, UTF_8);

    HostStreams() throws IOException {}

    void send(String command) {
        toHost.println(command);
    }

    void divert(Consumer<String> onHostLine, Runnable atExit) throws ReflectiveOperationException {
        System.setIn(Channels.newInputStream(input.source()));
        // The host writes to FileDescriptor.out, where System.setOut does not reach.
        Field number = FileDescriptor.class.getDeclaredField("fd");
        number.setAccessible(true);
        FileDescriptor realOut = new FileDescriptor();
        number.set(realOut, number.get(FileDescriptor.out));
        Log.out = new PrintStream(new FileOutputStream(realOut), true, System.out.charset());
        number.set(FileDescriptor.out,
                Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal").invoke(output.sink()));

        BufferedReader fromHost = new BufferedReader(Channels.newReader(output.source(), UTF_8));
        Thread relay = Thread.ofPlatform().daemon().name("Log relay").start(
                () -> fromHost.lines().takeWhile(line -> !line.equals(END)).forEach(onHostLine));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            drain(relay);
            atExit.run();
        }));
    }

    private static void drain(Thread relay) {
        System.out.println(END);
        try {
            relay.join(Duration.ofSeconds(5));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
