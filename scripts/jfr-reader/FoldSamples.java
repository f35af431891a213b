import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/**
 * Counts a recording's samples by thread and stack: FoldSamples RECORDING OUTPUT FROM TO.
 *
 * <p>FROM and TO are epoch seconds. The output has three kinds of line, with tabs between fields:
 * {@code frame NAME}, numbered from 0; {@code stack SAMPLES TRUNCATED THREAD FRAMES}, outermost
 * frame first; and {@code pause MILLISECONDS}.
 */
public final class FoldSamples {
    private record Stack(String thread, boolean truncated, String frames) {}

    private final PrintWriter output;
    private final Map<String, Integer> numbersByName = new HashMap<>();
    private final Map<Stack, Integer> samples = new LinkedHashMap<>();
    // The reader gives one object per method and per stack within a chunk of the recording.
    private final Map<RecordedMethod, String> methods = new WeakHashMap<>();
    private final Map<RecordedStackTrace, String> traces = new WeakHashMap<>();

    private FoldSamples(PrintWriter output) {
        this.output = output;
    }

    public static void main(String[] arguments) throws IOException {
        try (var output = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[1])))) {
            try (var recording = new RecordingFile(Path.of(arguments[0]))) {
                double from = Double.parseDouble(arguments[2]);
                new FoldSamples(output).fold(recording, from, Double.parseDouble(arguments[3]));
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
            Instant start = event.getStartTime();
            double time = start.getEpochSecond() + start.getNano() / 1e9;
            if (time < from || time >= to) continue;
            switch (event.getEventType().getName()) {
                case "jdk.ExecutionSample" -> count(event);
                case "jdk.GCPhasePause" -> pauses.add(event.getDuration());
                case "jdk.GarbageCollection" -> collections.add(event.getDuration("sumOfPauses"));
                default -> {}
            }
        }
        // Some recordings have only each collection's total.
        for (Duration pause : pauses.isEmpty() ? collections : pauses) write("pause", pause.toNanos() / 1e6);
        samples.forEach((each, count) -> write("stack", count, each.truncated, each.thread, each.frames));
    }

    private void count(RecordedEvent event) {
        RecordedThread thread = event.getThread("sampledThread");
        RecordedStackTrace trace = event.getStackTrace();
        String name = thread == null || thread.getJavaName() == null ? "" : thread.getJavaName();
        String frames = trace == null ? "" : traces.computeIfAbsent(trace, this::numberFrames);
        Stack stack = new Stack(oneField(name), trace == null || trace.isTruncated(), frames);
        samples.merge(stack, 1, Integer::sum);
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
        return " " + numbersByName.computeIfAbsent(method.getType().getName() + "." + method.getName(), name -> {
            write("frame", oneField(name));
            return numbersByName.size();
        });
    }

    private void write(String kind, Object... fields) {
        output.print(kind);
        for (Object field : fields) output.append('\t').print(field);
        output.print('\n');
    }

    private static String oneField(String text) {
        return text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }
}
