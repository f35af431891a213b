package standin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Thread counts from the Paper family's settings files, or else the automatic ones. */
final class Threads {
    private static final Path PAPER = Path.of("config/paper-global.yml");
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private Threads() {}

    static int regions() {
        return count(PAPER, "threaded-regions", "threads", CORES / 8);
    }

    static int workers() {
        return count(PAPER, "chunk-system", "worker-threads", CORES / 4);
    }

    static int io() {
        return count(PAPER, "chunk-system", "io-threads", 1);
    }

    static int shredded() {
        return count(Path.of("shreddedpaper.yml"), "multithreading", "thread-count", CORES - 1);
    }

    private static int count(Path file, String section, String key, int automatic) {
        int chosen = Boolean.getBoolean("standin.ignoreThreads") ? -1 : setting(file, section, key);
        return chosen > 0 ? chosen : Math.max(1, automatic);
    }

    /** Reads block-style YAML with an indent of two. */
    private static int setting(Path file, String section, String key) {
        if (Files.notExists(file)) return -1;
        try {
            boolean inSection = false;
            for (String line : Files.readAllLines(file)) {
                if (line.matches("[^\\s#].*")) inSection = line.strip().equals(section + ":");
                if (inSection && line.startsWith("  " + key + ":")) {
                    return Integer.parseInt(line.split("[:#]")[1].strip());
                }
            }
            return -1;
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
