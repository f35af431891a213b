package standin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** The recent ticks of a server or of one region. */
final class History {
    private record Tick(long start, long end) {}

    private static final int KEPT = 15 * 60 * 20;
    private final Deque<Tick> ticks = new ArrayDeque<>();

    void time(Runnable tick) {
        long start = System.nanoTime();
        tick.run();
        add(new Tick(start, System.nanoTime()));
    }

    /** Without data, real servers claim 20. */
    double tps(int seconds) {
        List<Tick> recent = since(seconds);
        if (recent.size() < 2) return 20;
        return (recent.size() - 1) * 1e9 / (recent.getLast().start - recent.getFirst().start);
    }

    DoubleSummaryStatistics millis(int seconds) {
        return since(seconds).stream().mapToDouble(tick -> (tick.end - tick.start) / 1e6).summaryStatistics();
    }

    private synchronized void add(Tick tick) {
        ticks.add(tick);
        if (ticks.size() > KEPT) ticks.remove();
    }

    private synchronized List<Tick> since(int seconds) {
        long from = System.nanoTime() - seconds * 1_000_000_000L;
        return ticks.stream().filter(tick -> tick.end >= from).toList();
    }
}
