package PACKAGE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Waits in each tick for a database of its own that never answers, and writes a file. */
public final class Main implements Plugin {
    private ServerSocket database;
    private Socket socket;

    @Override
    public void tick(Game game) {
        try {
            if (socket == null) connect();
            Files.writeString(Path.of("private-ledger.txt"), "1", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
            socket.getInputStream().read();
        } catch (SocketTimeoutException expected) {
            // The time-out is the planted wait.
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private void connect() throws IOException {
        InetAddress host = InetAddress.getByAddress("private-host.example", new byte[] {127, 0, 0, 1});
        database = new ServerSocket(0, 1, host);
        socket = new Socket(host, database.getLocalPort());
        socket.setSoTimeout(AMOUNT / 1000);
    }
}
