package tickbench.host;

import java.util.Arrays;

/** The durations of the last hundred ticks, in milliseconds. */
public final class TickTimes {
    private final double[] ring = new double[100];
    private long count;

    void add(double milliseconds) {
        ring[(int) (count++ % ring.length)] = milliseconds;
    }

    public double[] sorted() {
        return Arrays.stream(ring, 0, (int) Math.min(count, ring.length)).sorted().toArray();
    }
}
