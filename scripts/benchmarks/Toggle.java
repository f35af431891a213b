import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** An agent that records by a .jfc file in every other two seconds of the clock. */
public final class Toggle {
    private static final long PHASE_MS = 2000;

    public static void premain(String file) throws Exception {
        Map<String, String> settings = new HashMap<>(Configuration.create(Path.of(file)).getSettings());
        settings.keySet().removeIf(key -> key.startsWith("jdk.MethodTrace")); // the trial's own recording has it
        Thread.ofPlatform().daemon().start(() -> {
            try (Recording recording = new Recording()) {
                recording.start();
                while (true) {
                    Thread.sleep(PHASE_MS + 1 - System.currentTimeMillis() % PHASE_MS);
                    recording.setSettings(System.currentTimeMillis() / PHASE_MS % 2 == 1 ? settings : Map.of());
                }
            } catch (InterruptedException | IllegalStateException stopped) {
                // The server is stopping.
            }
        });
    }
}
