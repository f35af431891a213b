import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds what one thread did between its ticks, from its traced ticks and tasks. */
final class TasksBetweenTicks {
    // A longer task may hold a pause between turns, which can be taken out only if it has its own row.
    private static final long SHORT_NANOS = 1_000_000;

    interface Rows {
        void write(String event, Instant start, double milliseconds);
    }

    private record Call(long start, long end, boolean isTick) {}

    private final List<Call> calls = new ArrayList<>();

    void add(Instant start, Instant end, boolean isTick) {
        calls.add(new Call(nanosOf(start), nanosOf(end), isTick));
    }

    /** A `task` for each long one, and for each gap between ticks, the sum of the short `tasks`. */
    void writeTo(Rows rows) {
        calls.sort(Comparator.comparingLong(Call::start).thenComparingLong(call -> -call.end));
        long coveredUntil = 0, first = 0, sum = 0;
        for (Call call : calls) {
            if (call.start < coveredUntil) continue; // within a tick, or within another task
            coveredUntil = call.end;
            long length = call.end - call.start;
            if (call.isTick) {
                if (first != 0) rows.write("tasks", Instant.EPOCH.plusNanos(first), sum / 1e6);
                first = sum = 0;
            } else if (length >= SHORT_NANOS) {
                rows.write("task", Instant.EPOCH.plusNanos(call.start), length / 1e6);
            } else {
                if (first == 0) first = call.start;
                sum += length;
            }
        }
    }

    static long nanosOf(Instant moment) {
        return moment.getEpochSecond() * 1_000_000_000 + moment.getNano();
    }
}
