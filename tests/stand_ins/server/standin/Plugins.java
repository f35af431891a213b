package standin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.spongepowered.configurate.ConfigurationNode;
import org.spongepowered.configurate.yaml.YamlConfigurationLoader;

/** Which plugins Bukkit's family loads, and what it says of them. */
final class Plugins {
    /** Bukkit reads a version as text, so that 1.10 stays 1.10. */
    private static final Pattern VERSION = Pattern.compile("(?m)^version: *[\"']?(.*?)[\"']? *$");
    private static final List<Plugin> FOUND = new ArrayList<>();
    private static final List<Plugin> ENABLED = new ArrayList<>();
    private static final Map<String, String> COMMANDS = new HashMap<>();

    private record Plugin(AddOn jar, String name, String version, ConfigurationNode description) {
        String title() {
            return name + " v" + version;
        }

        List<String> missingAmong(List<Plugin> plugins) {
            return words(description.node("depend")).stream()
                    .filter(need -> plugins.stream().noneMatch(other -> other.provides(need))).toList();
        }

        private boolean provides(String need) {
            return name.equals(need) || words(description.node("provides")).contains(need);
        }
    }

    private Plugins() {}

    /** From Paper's `FileProviderSource.java`, and Folia's patch to `SpigotPluginProviderFactory.java`. */
    static void discover() throws IOException {
        boolean isPaper = Flavour.CURRENT.isPaperFamily();
        for (AddOn jar : AddOn.in("plugins")) {
            String text = jar.text(isPaper && jar.text("paper-plugin.yml") != null ? "paper-plugin.yml" : "plugin.yml");
            if (text == null) {
                refuse(jar, isPaper ? "Directory 'plugins/" + jar.file() + "' does not contain a paper-plugin.yml or plugin.yml!"
                        : "Jar does not contain plugin.yml");
                continue;
            }
            ConfigurationNode description = YamlConfigurationLoader.builder().buildAndLoadString(text);
            Matcher version = VERSION.matcher(text);
            Plugin plugin = new Plugin(jar, description.node("name").getString(""), version.find() ? version.group(1) : "", description);
            if (isPaper && isSpark(plugin) && !Boolean.getBoolean("paper.preferSparkPlugin")) {
                Log.info("FileProviderSource", "The spark plugin will not be loaded as this server bundles the spark profiler.");
            } else if (Flavour.CURRENT == Flavour.FOLIA && !description.node("folia-supported").getBoolean()) {
                refuse(jar, "Could not load plugin '" + plugin.title() + "' as it is not marked as supporting Folia!");
            } else {
                FOUND.add(plugin);
            }
        }
    }

    /** Each comes after those that it depends on (Bukkit's `SimplePluginManager.java`). */
    static void enable() {
        List<Plugin> waiting = new ArrayList<>(FOUND);
        List<Plugin> loaded = new ArrayList<>();
        for (int round = 0; round < FOUND.size(); round++) {
            waiting.removeIf(plugin -> plugin.missingAmong(loaded).isEmpty() && loaded.add(plugin));
        }
        for (Plugin plugin : waiting) {
            Log.print("ERROR", couldNotLoad(plugin.jar) + "org.bukkit.plugin.UnknownDependencyException: "
                    + "Unknown/missing dependency plugins: " + plugin.missingAmong(loaded)
                    + ". Please download and install these plugins to run '" + plugin.name + "'.");
        }
        loaded.forEach(Plugins::enable);
    }

    static void disable() {
        ENABLED.reversed().forEach(plugin -> announce("Disabling", plugin));
    }

    static boolean has(String name) {
        return ENABLED.stream().anyMatch(plugin -> plugin.name.equalsIgnoreCase(name));
    }

    /** The name of the plugin that has this command, or null. */
    static String ownerOf(String command) {
        return COMMANDS.get(command);
    }

    /** Paper's `PaperPluginInstanceManager.java` disables one that throws. Spigot's `JavaPluginLoader.java` does not. */
    private static void enable(Plugin plugin) {
        announce("Enabling", plugin);
        plugin.jar.start();
        if (plugin.jar.does("throws")) {
            Log.print("ERROR", "Error occurred while enabling " + plugin.title() + " (Is it up to date?)\n"
                    + "java.lang.NoClassDefFoundError: example/Missing\n\tat example.Main.onEnable(Main.java:1)");
            if (Flavour.CURRENT.isPaperFamily()) {
                announce("Disabling", plugin);
                return;
            }
        }
        ENABLED.add(plugin);
        plugin.description.node("commands").childrenMap().keySet()
                .forEach(name -> COMMANDS.putIfAbsent(name.toString().toLowerCase(Locale.ROOT), plugin.name));
    }

    private static boolean isSpark(Plugin plugin) {
        return plugin.name.equals("spark")
                && plugin.description.node("main").getString("").equals("me.lucko.spark.bukkit.BukkitSparkPlugin");
    }

    private static void refuse(AddOn jar, String reason) {
        if (Flavour.CURRENT.isPaperFamily()) {
            Log.print("ERROR", "DirectoryProviderSource", "Error loading plugin: " + reason + "\njava.lang.RuntimeException: " + reason);
        } else {
            Log.print("ERROR", couldNotLoad(jar) + "org.bukkit.plugin.InvalidDescriptionException: " + reason);
        }
    }

    private static String couldNotLoad(AddOn jar) {
        return "Could not load 'plugins/" + jar.file() + "' in 'plugins'\n";
    }

    private static void announce(String verb, Plugin plugin) {
        Log.info("[" + plugin.name + "] " + verb + " " + plugin.title());
    }

    private static List<String> words(ConfigurationNode list) {
        return list.childrenList().stream().map(ConfigurationNode::getString).toList();
    }
}
