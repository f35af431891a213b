import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/** The period of a recording's execution samples: as its settings state it, or else as the samples show it. */
final class SamplingPeriod {
    private static final Pattern MILLISECONDS = Pattern.compile("([1-9]\\d{0,5}) ?ms");
    private static final long JFR_DEFAULT = Duration.ofMillis(20).toNanos();

    private final Map<Long, Long> statedByEventType = new HashMap<>();
    private final Map<Long, Long> lastByThread = new HashMap<>();
    private final List<Long> gaps = new ArrayList<>();
    private long sampleType = -1;

    void observe(RecordedEvent event, long time) {
        switch (event.getEventType().getName()) {
            case "jdk.ActiveSetting" -> {
                Matcher value = MILLISECONDS.matcher(String.valueOf(event.getString("value")));
                if ("period".equals(event.getString("name")) && value.matches()) {
                    statedByEventType.put(event.getLong("id"), Long.parseLong(value.group(1)) * 1_000_000);
                }
            }
            case "jdk.ExecutionSample" -> {
                sampleType = event.getEventType().getId();
                RecordedThread thread = event.getThread("sampledThread");
                Long before = thread == null ? null : lastByThread.put(thread.getId(), time);
                if (before != null && time > before) gaps.add(time - before);
            }
            default -> {}
        }
    }

    /** A long gap is a time in which the thread did not run, so a short one shows the period. */
    long nanoseconds() {
        Collections.sort(gaps);
        return statedByEventType.getOrDefault(sampleType, gaps.isEmpty() ? JFR_DEFAULT : gaps.get(gaps.size() / 4));
    }
}
