package standin;

import java.io.File;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a server says about itself while it starts. */
final class Banner {
    static final String FABRIC_LOADER = "0.19.5";

    private Banner() {}

    static void printAddOns() {
        if (Flavour.CURRENT == Flavour.FABRIC) {
            Log.info("FabricLoader/GameProvider",
                    "Loading Minecraft " + Flavour.MINECRAFT + " with Fabric Loader " + FABRIC_LOADER);
            Log.info("FabricLoader", "Loading " + addOns().size() + " mods:" + listed("\n\t- "));
        } else if (Flavour.CURRENT.isPaperFamily()) {
            Log.info("bootstrap", "Loading " + Flavour.CURRENT.brand() + " " + Flavour.MINECRAFT
                    + "-1-main@0000000 for Minecraft " + Flavour.MINECRAFT);
            if (addOns().isEmpty()) return;
            Log.info("PluginInitializerManager", "Bukkit plugins (" + addOns().size() + "):" + listed("\n - "));
        }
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

    static List<String> addOns() {
        String[] names = new File(Flavour.CURRENT == Flavour.FABRIC ? "mods" : "plugins").list();
        if (names == null || Flavour.CURRENT == Flavour.VANILLA) return List.of();
        return Stream.of(names).filter(name -> name.endsWith(".jar")).sorted().toList();
    }

    private static String listed(String bullet) {
        return addOns().stream().map(bullet::concat).collect(Collectors.joining());
    }
}
