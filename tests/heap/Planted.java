import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.Supplier;
import java.util.stream.*;

/** Dumps a heap with waste of known size, lets one field grow, and dumps it again. */
public class Planted {
    static final Random RANDOM = new Random(1);

    record Light(byte[] levels) {}
    record Section(int[] indices) {}
    record Navigator(ArrayList<Object> open) {}
    record Viewers(HashMap<Object, Object> byId) {}
    record Chat(StringBuilder line) {}
    record Connection(ByteBuffer out) {}
    record Sign(String text) {}
    record Template(long[] blocks) {}
    static class Link { Link next; byte[] data = noise(1000); }

    static final List<?> LIGHTS = many(() -> new Light(filled(2048)));
    static final List<?> SECTIONS = many(() -> new Section(RANDOM.ints(1024, 0, 16).toArray()));
    static final List<?> MOBS = many(() -> {
        var open = new ArrayList<>(1024);
        open.add(RANDOM);
        return new Navigator(open);
    });
    static final List<?> ENTITIES = many(() -> {
        var byId = new HashMap<>(1024);
        byId.put(RANDOM, RANDOM);
        return new Viewers(byId);
    });
    static final List<?> CHATS = many(() -> new Chat(new StringBuilder(4096).append(RANDOM.nextInt())));
    static final List<?> CONNECTIONS = many(() -> new Connection(ByteBuffer.allocate(4096).putInt(7)));
    static final List<?> SIGNS = many(() -> new Sign("hunter2!".repeat(128)));
    static final List<?> TEMPLATES = many(() -> new Template(new Random(2).longs(256).toArray()));
    static final List<Object> NOISE = new ArrayList<>(), GROWS = new ArrayList<>();
    static final byte[] LARGE = noise(9_000_000);
    static byte[] first = noise(1_000_000), second = first;
    static Link chain;
    static WeakReference<byte[]> weak = new WeakReference<>(LARGE);

    static List<?> many(Supplier<?> make) { return Stream.generate(make).limit(1000).toList(); }
    static byte[] noise(int length) { byte[] data = new byte[length]; RANDOM.nextBytes(data); return data; }
    static byte[] filled(int length) { byte[] data = new byte[length]; Arrays.fill(data, (byte) -1); return data; }

    public static void main(String[] files) throws Exception {
        for (int turn = 0; turn < 1000; turn++) {
            NOISE.addAll(List.of(noise(1000), RANDOM.ints(250).toArray(), RANDOM.doubles(125).toArray()));
            Link link = new Link();
            link.next = chain;
            chain = link;
        }
        Object onTheStackToo = NOISE;
        var beans = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        beans.dumpHeap(files[0], true);
        for (int turn = 0; turn < 30; turn++) GROWS.add(noise(100_000));
        beans.dumpHeap(files[1], true);
        System.out.println(onTheStackToo.getClass());
    }
}
