import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * JFR takes one sample of native code at each beat, going round the threads that are in native code.
 * So a sample stands for one round. A server always has a thread there, which listens to its port,
 * and the samples of that thread mark the rounds.
 */
final class NativeRounds {
    // Threads come and go, so each stretch of this many samples has its own marker.
    private static final int STRETCH = 1024;

    private record Sample(long time, long thread) {}

    private final List<Sample> samples = new ArrayList<>();

    void add(long time, long thread) {
        samples.add(new Sample(time, thread));
    }

    List<Long> times() {
        samples.sort(Comparator.comparingLong(Sample::time));
        List<Long> times = new ArrayList<>();
        for (int at = 0; at < samples.size(); at += STRETCH) {
            var byThread = samples.subList(at, Math.min(at + STRETCH, samples.size())).stream()
                    .collect(Collectors.groupingBy(Sample::thread));
            Collections.max(byThread.values(), Comparator.comparingInt(List::size))
                    .forEach(sample -> times.add(sample.time));
        }
        return times;
    }
}
