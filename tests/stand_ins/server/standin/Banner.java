package standin;

/** What a server says about itself while it starts and stops. */
final class Banner {
    private Banner() {}

    /** Paper also saves once before it is ready. */
    static void printSaved(String world) {
        for (String folder : new String[] {world, "DIM-1", "DIM1"}) {
            Log.info("ThreadedAnvilChunkStorage (" + folder + "): All chunks are saved");
        }
        Log.info("ThreadedAnvilChunkStorage: All dimensions are saved");
    }

    static void printThreads() {
        if (!Flavour.CURRENT.isPaperFamily()) return;
        Log.info("Using 4 threads for Netty based IO");
        Log.info("MoonriseCommon",
                "Paper is using " + Threads.workers() + " worker threads, " + Threads.io() + " I/O threads");
        if (Flavour.CURRENT == Flavour.FOLIA) {
            Log.info("TickRegionScheduler",
                    "Initialised EDF Folia scheduler with initial " + Threads.regions() + " target thread(s)");
        } else if (Flavour.CURRENT == Flavour.SHREDDEDPAPER) {
            Log.info("ShreddedPaperTickThread", "Using " + Threads.shredded() + " threads");
        }
    }
}
