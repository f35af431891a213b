import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/**
 * Counts a recording's samples by thread and stack, and lists its waits:
 * FoldSamples RECORDING OUTPUT EDGES FROM TO WAIT_EVENT...
 *
 * <p>FROM and TO are epoch seconds, and choose the samples and pauses. The file EDGES has ascending
 * epoch seconds, one to a line, and the samples are counted apart between each two.
 *
 * <p>The output's lines have tabs between fields: {@code frame NAME}, numbered from 0;
 * {@code stack SAMPLES TRUNCATED THREAD FRAMES EDGES_BEFORE}, outermost frame first;
 * {@code pause MILLISECONDS}; {@code site EVENT TRUNCATED THREAD FRAMES}, numbered from 0;
 * {@code wait SITE START END}, {@code native SITE TIME} and {@code round TIME}, in epoch nanoseconds;
 * {@code period NANOSECONDS}; and those of {@link Stops}. No host or path of an event is read.
 */
public final class FoldSamples {
    private record Stack(String thread, boolean truncated, String frames) {}

    private record Counted(Stack stack, int edgesBefore) {}

    private record Site(String event, Stack stack) {}

    private final PrintWriter output;
    private final Set<String> waitEvents;
    private final Map<Site, Integer> sites = new HashMap<>();
    private final NativeRounds rounds = new NativeRounds();
    private final SamplingPeriod period = new SamplingPeriod();
    private final Map<String, Integer> numbersByName = new HashMap<>();
    private final Map<Counted, Integer> samples = new LinkedHashMap<>();
    private final Map<Counted, Integer> wallSamples = new LinkedHashMap<>();
    private final Stops stops = new Stops(this::write);
    private final double[] edges;
    // The reader gives one object per method and per stack within a chunk of the recording.
    private final Map<RecordedMethod, String> methods = new WeakHashMap<>();
    private final Map<RecordedStackTrace, String> traces = new WeakHashMap<>();

    private FoldSamples(PrintWriter output, List<String> waitEvents, double[] edges) {
        this.edges = edges;
        this.waitEvents = Set.copyOf(waitEvents);
        this.output = output;
    }

    public static void main(String[] arguments) throws IOException {
        try (var output = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[1])))) {
            try (var recording = new RecordingFile(Path.of(arguments[0]))) {
                var lines = Files.readAllLines(Path.of(arguments[2]));
                double[] edges = lines.stream().mapToDouble(Double::parseDouble).toArray();
                var waitEvents = List.of(arguments).subList(5, arguments.length);
                new FoldSamples(output, waitEvents, edges)
                        .fold(recording, Double.parseDouble(arguments[3]), Double.parseDouble(arguments[4]));
            } catch (IOException | RuntimeException | InternalError | OutOfMemoryError damage) {
                System.out.println(damage);
                System.exit(1);
            }
        }
    }

    private void fold(RecordingFile recording, double from, double to) throws IOException {
        List<Duration> pauses = new ArrayList<>();
        List<Duration> collections = new ArrayList<>();
        while (recording.hasMoreEvents()) {
            RecordedEvent event = recording.readEvent();
            String name = event.getEventType().getName();
            long start = TasksBetweenTicks.nanosOf(event.getStartTime());
            period.observe(event, start);
            boolean isWait = waitEvents.contains(name);
            stops.observe(event, start, isWait, () -> siteOf(isWait ? name : "", event, event.getThread()));
            if (isWait) {
                write("wait", siteOf(name, event, event.getThread()), start, start + event.getDuration().toNanos());
            } else if (name.equals("jdk.NativeMethodSample")) {
                RecordedThread thread = event.getThread("sampledThread");
                write("native", siteOf("", event, thread), start);
                rounds.add(start, thread == null ? 0 : thread.getId());
            }
            if (start / 1e9 < from || start / 1e9 >= to) continue;
            switch (name) {
                case "jdk.ExecutionSample" -> samples.merge(counted(event, start), 1, Integer::sum);
                // async-profiler joins the samples of a thread that sleeps on.
                case "profiler.WallClockSample" ->
                    wallSamples.merge(counted(event, start), Math.max(1, event.getInt("samples")), Integer::sum);
                case "jdk.GCPhasePause" -> pauses.add(event.getDuration());
                case "jdk.GarbageCollection" -> collections.add(event.getDuration("sumOfPauses"));
                default -> {}
            }
        }
        // Some recordings have only each collection's total.
        for (Duration pause : pauses.isEmpty() ? collections : pauses) write("pause", pause.toNanos() / 1e6);
        // Samples by the wall clock see the computing too, so a recording with both counts only them.
        (wallSamples.isEmpty() ? samples : wallSamples).forEach((each, count) ->
                write("stack", count, each.stack.truncated, each.stack.thread, each.stack.frames, each.edgesBefore));
        if (!wallSamples.isEmpty()) write("wall");
        stops.finish();
        rounds.times().forEach(time -> write("round", time));
        write("period", period.nanoseconds());
    }

    private Counted counted(RecordedEvent sample, long time) {
        int found = Arrays.binarySearch(edges, time / 1e9);
        return new Counted(stackOf(sample, sample.getThread("sampledThread")), found < 0 ? -found - 1 : found + 1);
    }

    private int siteOf(String name, RecordedEvent event, RecordedThread thread) {
        return sites.computeIfAbsent(new Site(name, stackOf(event, thread)), site -> {
            write("site", name, site.stack.truncated, site.stack.thread, site.stack.frames);
            return sites.size();
        });
    }

    private Stack stackOf(RecordedEvent event, RecordedThread thread) {
        RecordedStackTrace trace = event.getStackTrace();
        String frames = trace == null ? "" : traces.computeIfAbsent(trace, this::numberFrames);
        return new Stack(Stops.nameOf(thread), trace == null || trace.isTruncated(), frames);
    }

    private String numberFrames(RecordedStackTrace trace) {
        StringBuilder numbers = new StringBuilder();
        for (RecordedFrame frame : trace.getFrames().reversed()) {
            numbers.append(methods.computeIfAbsent(frame.getMethod(), this::number));
        }
        return numbers.toString();
    }

    /** Hidden methods, such as a lambda's wrapper, are left out: their names differ in every run. */
    private String number(RecordedMethod method) {
        if (method == null || method.isHidden()) return "";
        String type = method.getType().getName(); // empty for async-profiler's native frames
        return " " + numbersByName.computeIfAbsent((type.isEmpty() ? "native" : type) + "." + method.getName(), name -> {
            write("frame", oneField(name));
            return numbersByName.size();
        });
    }

    private void write(String kind, Object... fields) {
        output.print(kind);
        for (Object field : fields) output.append('\t').print(field);
        output.print('\n');
    }

    static String oneField(String text) {
        return text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }
}
