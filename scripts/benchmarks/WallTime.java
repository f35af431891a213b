import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordingFile;

/** Prints each planted plugin's milliseconds in async-profiler's recording: WallTime FILE FROM TO. */
public final class WallTime {
    public static void main(String[] arguments) throws Exception {
        double from = Double.parseDouble(arguments[1]), to = Double.parseDouble(arguments[2]);
        Map<String, Integer> samples = new HashMap<>();
        int all = 0;
        try (var recording = new RecordingFile(Path.of(arguments[0]))) {
            while (recording.hasMoreEvents()) {
                var event = recording.readEvent();
                double time = event.getStartTime().toEpochMilli() / 1e3;
                if (!event.hasField("sampledThread") || time < from || time > to) continue;
                if (!"Ms-TickScheduler".equals(event.getThread("sampledThread").getJavaName())) continue;
                all++;
                for (var frame : event.getStackTrace().getFrames()) {
                    String type = frame.getMethod().getType().getName();
                    if (!type.endsWith(".Main") || !frame.getMethod().getName().equals("tick")) continue;
                    samples.merge(type.substring(0, type.indexOf('.')), 1, Integer::sum);
                }
            }
        }
        // Its real interval is longer than the one asked for, so the samples share out the window.
        for (var each : samples.entrySet()) System.out.println(each.getKey() + " " + 1000 * (to - from) * each.getValue() / all);
    }
}
