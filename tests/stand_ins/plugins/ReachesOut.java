package PACKAGE;

import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import tickbench.host.Game;
import tickbench.host.Log;
import tickbench.host.plugins.Plugin;

/** Does what each line of its settings says, as plugins with databases, backups and web maps do. */
public final class Main implements Plugin {
    @Override
    public void enable(Game game) {
        try {
            for (String line : Files.readAllLines(Path.of("plugins/steps.txt"))) {
                String[] words = line.split("\t");
                attempt(words[0], () -> perform(words[1], words[2]));
            }
        } catch (java.io.IOException problem) {
            throw new IllegalStateException(problem);
        }
    }

    private static Object perform(String action, String target) throws Exception {
        switch (action) {
            case "ask" -> {
                try (var socket = new Socket(target.split(":")[0], Integer.parseInt(target.split(":")[1]))) {
                    socket.getOutputStream().write("DELETE".getBytes());
                    socket.shutdownOutput();
                    return new String(socket.getInputStream().readAllBytes());
                }
            }
            case "udp" -> new DatagramSocket().send(new DatagramPacket(new byte[1], 1, loopback(target)));
            case "unix" -> SocketChannel.open(UnixDomainSocketAddress.of(target)).close();
            case "write" -> Files.writeString(Path.of(target), "trial");
            case "temporary" -> Files.createTempFile(target, "");
            case "cache" -> Files.createTempFile(Path.of(System.getenv().getOrDefault(target, "/tmp")), "", "");
            case "child" -> {
                return new ProcessBuilder("sh", "-c", "echo trial > \"$0\"", target).start().waitFor();
            }
            default -> {
                var map = new ServerSocket();
                map.bind(loopback(target));
                new Socket().connect(loopback(target));
            }
        }
        return "done";
    }

    private static InetSocketAddress loopback(String port) {
        return new InetSocketAddress("127.0.0.1", Integer.parseInt(port));
    }

    private static void attempt(String name, Callable<Object> step) {
        try {
            Log.info("[Shop] " + name + " -> " + step.call());
        } catch (Exception problem) {
            Log.warn("[Shop] " + name + " -> " + problem);
        }
    }
}
