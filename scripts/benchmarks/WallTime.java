import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Prints each planted plugin's milliseconds in async-profiler's recording: WallTime FILE FROM TO. */
public final class WallTime {
    public static void main(String[] arguments) throws Exception {
        double from = 1e3 * Double.parseDouble(arguments[1]), to = 1e3 * Double.parseDouble(arguments[2]);
        TreeMap<Long, String> samples = new TreeMap<>();
        try (var recording = new RecordingFile(Path.of(arguments[0]))) {
            while (recording.hasMoreEvents()) {
                var event = recording.readEvent();
                long time = event.getStartTime().toEpochMilli();
                if (!event.hasField("sampledThread") || time < from || time > to) continue;
                if ("Ms-TickScheduler".equals(event.getThread("sampledThread").getJavaName())) samples.put(time, ownerOf(event));
            }
        }
        // Samples come less often while the cores are busy, so each stands for the time since the last.
        Map<String, Long> times = new HashMap<>();
        String owner = "other";
        long last = samples.firstKey();
        for (var sample : samples.entrySet()) {
            if (sample.getValue() != null) owner = sample.getValue();
            times.merge(owner, sample.getKey() - last, Long::sum);
            last = sample.getKey();
        }
        times.forEach((name, ms) -> System.out.println(name + " " + ms));
    }

    /** Null where the stack could not be walked, as when JFR's sampler holds the thread. The last owner then stands. */
    private static String ownerOf(RecordedEvent sample) {
        for (var frame : sample.getStackTrace().getFrames()) {
            String type = frame.getMethod().getType().getName(), method = frame.getMethod().getName();
            if (method.equals("not_walkable_Java") || method.equals("unknown_Java")) return null;
            // During a collection it takes no stack, and only one plugin asks for collections.
            if (method.equals("GC_active")) return "collects";
            if (type.endsWith(".Main") && method.equals("tick")) return type.substring(0, type.indexOf('.'));
        }
        return "other";
    }
}
