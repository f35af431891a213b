import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The inner end of the relay into a container that has no network: Relay [HOST:PORT]...
 *
 * <p>It listens on each address, for the server's connections outwards. The lines on its standard
 * streams are described at the outer end, in system/sandbox/relay.py.
 */
public final class Relay {
    private static final byte[] END = {};
    private static final Map<String, BlockingQueue<byte[]>> INBOXES = new ConcurrentHashMap<>();
    private static final AtomicInteger OUTWARD = new AtomicInteger();

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    public static void main(String[] addresses) throws IOException {
        for (int index = 0; index < addresses.length; index++) listen(index, addresses[index]);
        System.out.println("ready");
        var input = new BufferedReader(new InputStreamReader(System.in), 1 << 17);
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            String id = words[1];
            if (words[0].equals("open")) {
                connect(id, Integer.parseInt(words[2]));
            } else if (INBOXES.containsKey(id)) {
                boolean isEnd = words[0].equals("end");
                (isEnd ? INBOXES.remove(id) : INBOXES.get(id))
                        .add(isEnd ? END : Base64.getDecoder().decode(words[2]));
            }
        }
    }

    private static void listen(int index, String address) throws IOException {
        int colon = address.lastIndexOf(':');
        InetAddress host = InetAddress.getByName(address.substring(0, colon));
        var door = new ServerSocket(Integer.parseInt(address.substring(colon + 1)), 128, host);
        start(() -> {
            while (true) {
                Socket socket = door.accept();
                String id = "o" + OUTWARD.incrementAndGet();
                BlockingQueue<byte[]> inbox = inboxFor(id);
                System.out.println("open " + id + " " + index);
                start(() -> carry(id, socket, inbox));
            }
        });
    }

    private static void connect(String id, int port) {
        BlockingQueue<byte[]> inbox = inboxFor(id);
        start(() -> {
            Socket socket;
            try {
                socket = new Socket("127.0.0.1", port);
            } catch (IOException refused) {
                System.out.println("end " + id);
                return;
            }
            carry(id, socket, inbox);
        });
    }

    private static BlockingQueue<byte[]> inboxFor(String id) {
        return INBOXES.computeIfAbsent(id, key -> new LinkedBlockingQueue<>());
    }

    /** Each direction has a thread, and the socket is closed once both have ended. */
    private static void carry(String id, Socket socket, BlockingQueue<byte[]> inbox)
            throws IOException, InterruptedException {
        try (socket) {
            Thread writer = start(() -> {
                for (byte[] data; (data = inbox.take()) != END; ) socket.getOutputStream().write(data);
                socket.shutdownOutput();
            });
            try {
                socket.setTcpNoDelay(true);
                byte[] buffer = new byte[1 << 16];
                for (int count; (count = socket.getInputStream().read(buffer)) > 0; ) {
                    String data = Base64.getEncoder().encodeToString(Arrays.copyOf(buffer, count));
                    System.out.println("data " + id + " " + data);
                }
            } finally {
                System.out.println("end " + id);
            }
            writer.join();
        }
    }

    private static Thread start(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException broken) {
                // The reader of a broken connection tells the outer end.
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
