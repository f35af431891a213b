package standin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the mod loaders list, and how a mod makes a start fail. Only Fabric's checks dependencies. */
final class Mods {
    private static final String CLIENT_CLASS = "net.minecraft.client.Minecraft";
    private static List<Loaded> loaded = List.of();

    record Loaded(AddOn jar, String id, String version) {}

    private Mods() {}

    static void resolve() throws IOException {
        switch (Flavour.CURRENT) {
            case FABRIC -> loaded = FabricLoader.resolve();
            case QUILT -> Log.info("Loading mods:\n| Index | Mod | ID | Version | Plugin | File(s) |"
                    + list("fabric.mod.json", "\n|     1 | A Mod   | %1$s   | %2$s  | quilt_loader | <mods>/%3$s |"));
            case NEOFORGE -> Log.info("ModDiscoverer", "\n     Mod List:\n\t\tName Version (Mod Id)\n"
                    + list("META-INF/neoforge.mods.toml", "\n\t\tA Mod %2$s (%1$s)"));
            default -> Files.writeString(Files.createDirectories(Path.of("logs")).resolve("debug.log"), list("META-INF/mods.toml",
                    "[29Dec2026 10:00:00.000] [main/DEBUG] [net.minecraftforge.fml.loading.moddiscovery.ModFileInfo/LOADING]: "
                            + "Found valid mod file %3$s with {%1$s} mods - versions {%2$s}\n"));
        }
    }

    /** Fabric's `Hooks.startServer` runs before the game reads its settings, so also under `--initSettings`. */
    static void initialize() {
        for (Loaded mod : loaded) {
            mod.jar.start();
            if (mod.jar.does("needs_client")) throw failure(mod, new RuntimeException(Flavour.CURRENT.isForgeFamily()
                    ? "Attempted to load class " + CLIENT_CLASS.replace('.', '/') + " for invalid dist DEDICATED_SERVER"
                    : "Cannot load class " + CLIENT_CLASS + " in environment type SERVER"));
            if (mod.jar.does("throws")) throw failure(mod, new NoClassDefFoundError("example/Missing"));
        }
    }

    static boolean has(String id) {
        return loaded.stream().anyMatch(mod -> mod.id.equals(id));
    }

    private static RuntimeException failure(Loaded mod, Throwable cause) {
        return new RuntimeException(Flavour.CURRENT.isForgeFamily()
                ? "Loading errors encountered:\n\t- A Mod (" + mod.id + ") has failed to load correctly"
                : "Could not execute entrypoint stage 'main' due to errors, provided by '" + mod.id + "' at 'example.Main'!", cause);
    }

    /** The game is in every loader's list. */
    private static String list(String entry, String layout) {
        loaded = new ArrayList<>(List.of(new Loaded(new AddOn("server.jar", Map.of()), "minecraft", Flavour.MINECRAFT)));
        for (AddOn jar : AddOn.in("mods")) {
            String text = jar.text(entry);
            if (text != null) loaded.add(new Loaded(jar, value(text, "id|modId"), value(text, "version")));
        }
        return loaded.stream().map(mod -> layout.formatted(mod.id, mod.version, mod.jar.file())).collect(Collectors.joining());
    }

    private static String value(String text, String keys) {
        Matcher found = Pattern.compile("\\b(?:" + keys + ")\"? ?[:=] ?\"([^\"]*)").matcher(text);
        return found.find() ? found.group(1) : "";
    }
}
