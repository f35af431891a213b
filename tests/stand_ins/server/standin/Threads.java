package standin;

import static standin.SettingsFiles.PAPER;
import static standin.SettingsFiles.SHREDDED;

/** Thread counts from the Paper family's settings files, or else the automatic ones. */
final class Threads {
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
        return count(SHREDDED, "multithreading", "thread-count", CORES - 1);
    }

    private static int count(String file, String section, String key, int automatic) {
        int chosen = Boolean.getBoolean("standin.ignoreThreads") ? -1 : SettingsFiles.number(file, section, key);
        return chosen > 0 ? chosen : Math.max(1, automatic);
    }
}
