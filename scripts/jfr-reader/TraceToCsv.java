import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Writes a recording's ticks, collector pauses and heap use in the format of trace.csv. */
public final class TraceToCsv {
    public static void main(String[] arguments) throws IOException {
        try (var recording = new RecordingFile(Path.of(arguments[0]));
                var csv = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[1])))) {
            csv.print("event,time,value,thread\n");
            while (recording.hasMoreEvents()) {
                RecordedEvent event = recording.readEvent();
                double milliseconds = event.getDuration().toNanos() / 1e6;
                switch (event.getEventType().getName()) {
                    case "jdk.MethodTrace" ->
                        write(csv, "tick", event, milliseconds, event.getThread().getJavaName());
                    case "jdk.GCPhasePause" -> write(csv, "gc_pause", event, milliseconds, "");
                    case "jdk.GCHeapSummary" -> {
                        if (event.getString("when").equals("After GC")) {
                            write(csv, "heap", event, event.getLong("heapUsed") / 1048576.0, "");
                        }
                    }
                    default -> {}
                }
            }
        }
    }

    private static void write(
            PrintWriter csv, String name, RecordedEvent event, double value, String thread) {
        Instant start = event.getStartTime();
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
