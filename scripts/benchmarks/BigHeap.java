import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;

/** Dumps a heap of records that refer to each other at random: BigHeap RECORDS FILE. */
public class BigHeap {
    static class Entry {
        String name;
        long[] values;
        Entry friend;
    }

    static final Map<UUID, Entry> ENTRIES = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        Random random = new Random(1);
        List<Entry> all = new ArrayList<>();
        for (int at = Integer.parseInt(arguments[0]); at > 0; at--) {
            Entry entry = new Entry();
            entry.name = Long.toString(random.nextLong(), 36);
            entry.values = random.longs(random.nextInt(32)).toArray();
            all.add(entry);
            ENTRIES.put(new UUID(random.nextLong(), random.nextLong()), entry);
        }
        for (Entry entry : all) entry.friend = all.get(random.nextInt(all.size()));
        all.clear();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[1], true);
    }
}
