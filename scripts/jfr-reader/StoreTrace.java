import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import jdk.jfr.Configuration;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/**
 * Stores a trial's recording, its trace.csv, and what the JVM says of itself:
 * StoreTrace RECORDING COPY CSV FACTS NAME_FOR_TICKS RECORDING_SETTINGS.
 */
public final class StoreTrace {
    // Recordings of one JVM share their events. A user's own would otherwise add the environment
    // variables and the process list to ours.
    private static final Set<String> STORED =
            Set.of(
                    "jdk.MethodTrace",
                    "jdk.GCPhasePause",
                    "jdk.GCHeapSummary",
                    "jdk.GCHeapMemoryUsage",
                    "jdk.ExecutionSample");

    public static void main(String[] arguments) throws IOException, ParseException {
        Path source = Path.of(arguments[0]);
        Path copy = Path.of(arguments[1]);
        // The filter names the method for ticks, and then any for tasks.
        String filter = Configuration.create(Path.of(arguments[5])).getSettings().get("jdk.MethodTrace#filter");
        String taskMethod = filter.replaceFirst("[^;]*;?", "");
        Files.deleteIfExists(copy);
        try (var recording = new RecordingFile(source)) {
            recording.write(
                    copy, event -> STORED.contains(event.getEventType().getName()) && !isCallOf(taskMethod, event));
        }
        Properties facts = writeCsv(source, Path.of(arguments[2]), arguments[4], taskMethod);
        try (var file = Files.newBufferedWriter(Path.of(arguments[3]))) {
            facts.store(file, null);
        }
    }

    private static Properties writeCsv(Path source, Path target, String ticks, String taskMethod) throws IOException {
        Map<String, TasksBetweenTicks> threads = new HashMap<>();
        Properties facts = new Properties();
        try (var recording = new RecordingFile(source);
                var csv = new PrintWriter(Files.newBufferedWriter(target))) {
            csv.print("event,time,value,thread\n");
            while (recording.hasMoreEvents()) {
                RecordedEvent event = recording.readEvent();
                Instant start = event.getStartTime();
                double milliseconds = event.getDuration().toNanos() / 1e6;
                switch (event.getEventType().getName()) {
                    case "jdk.MethodTrace" -> {
                        String thread = event.getThread().getJavaName();
                        boolean isTick = !isCallOf(taskMethod, event);
                        if (isTick) write(csv, ticks, start, milliseconds, thread);
                        threads.computeIfAbsent(thread, _ -> new TasksBetweenTicks())
                                .add(start, event.getEndTime(), isTick);
                    }
                    case "jdk.GCPhasePause" -> write(csv, "gc_pause", start, milliseconds, "");
                    case "jdk.GCHeapSummary" -> {
                        if (event.getString("when").equals("After GC")) {
                            write(csv, "heap", start, event.getLong("heapUsed") / 1048576.0, "");
                        }
                    }
                    case "jdk.GCHeapMemoryUsage" -> {
                        write(csv, "heap_used", start, event.getLong("used") / 1048576.0, "");
                        write(csv, "heap_capacity", start, event.getLong("committed") / 1048576.0, "");
                    }
                    case "jdk.GCConfiguration" -> facts.put("collector", event.getString("oldCollector"));
                    case "jdk.GCHeapConfiguration" -> facts.put("heap_mib", "" + (event.getLong("maxSize") >> 20));
                    case "jdk.JVMInformation" -> facts.put("jvm", event.getString("jvmVersion").split(" for ")[0]);
                    default -> {}
                }
            }
            threads.forEach((thread, tasks) -> tasks.writeTo((name, at, ms) -> write(csv, name, at, ms, thread)));
            if (csv.checkError()) {
                throw new IOException(target + " could not be written. Is the disk full?");
            }
        }
        return facts;
    }

    private static boolean isCallOf(String name, RecordedEvent event) {
        if (!event.getEventType().getName().equals("jdk.MethodTrace")) return false;
        RecordedMethod method = event.getValue("method");
        return name.equals(method.getType().getName() + "::" + method.getName());
    }

    private static void write(PrintWriter csv, String name, Instant start, double value, String thread) {
        csv.printf(
                Locale.ROOT,
                "%s,%d.%06d,%.4f,\"%s\"\n",
                name,
                start.getEpochSecond(),
                start.getNano() / 1000,
                value,
                thread.replace("\"", "\"\""));
    }
}
