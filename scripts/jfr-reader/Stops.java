import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/** What can hold a tick up from outside its own thread: safepoints, a lock's holder, and the machine. */
final class Stops {
    private static final long NOTABLE_NANOS = 10_000_000;
    // Some thread is always in native code, and is sampled every 5 ms, unless the whole JVM stands still.
    private static final long SILENCE_NANOS = 100_000_000;

    interface Rows {
        void write(String kind, Object... fields);
    }

    private record Wait(String thread, int site, long start, long end) {}

    private final Rows rows;
    private final List<Long> sampleTimes = new ArrayList<>();
    private final List<Wait> longWaits = new ArrayList<>();
    private final Set<String> holders = new HashSet<>();

    Stops(Rows rows) {
        this.rows = rows;
    }

    void observe(RecordedEvent event, long start, boolean isWait, IntSupplier site) {
        String name = event.getEventType().getName();
        if (name.equals("jdk.NativeMethodSample") || name.equals("jdk.ExecutionSample")) sampleTimes.add(start);
        long end = start + event.getDuration().toNanos();
        if (end - start < NOTABLE_NANOS) return;
        if (isWait) longWaits.add(new Wait(nameOf(event.getThread()), site.getAsInt(), start, end));
        switch (name) {
            case "jdk.GCPhasePause", "jdk.SafepointBegin" -> rows.write("stop", start, end);
            case "jdk.ExecuteVMOperation" -> {
                if (event.getBoolean("safepoint")) rows.write("stop", start, end);
            }
            case "jdk.SystemGC" -> rows.write("asked", site.getAsInt(), start, end);
            case "jdk.JavaMonitorEnter" -> {
                String holder = nameOf(event.getThread("previousOwner"));
                holders.add(holder);
                rows.write("lock", holder, start, end);
            }
            default -> {}
        }
    }

    void finish() {
        for (Wait wait : longWaits) {
            if (holders.contains(wait.thread)) rows.write("holding", wait.site, wait.start, wait.end);
        }
        Collections.sort(sampleTimes);
        for (int at = 1; at < sampleTimes.size(); at++) {
            long before = sampleTimes.get(at - 1), after = sampleTimes.get(at);
            if (after - before > SILENCE_NANOS) rows.write("silence", before, after);
        }
    }

    static String nameOf(RecordedThread thread) {
        return thread == null || thread.getJavaName() == null ? "" : FoldSamples.oneField(thread.getJavaName());
    }
}
