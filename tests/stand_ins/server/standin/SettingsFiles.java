package standin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import org.spongepowered.configurate.ConfigurationNode;
import org.spongepowered.configurate.objectmapping.ConfigSerializable;
import org.spongepowered.configurate.objectmapping.meta.Required;
import org.spongepowered.configurate.serialize.SerializationException;
import org.spongepowered.configurate.yaml.NodeStyle;
import org.spongepowered.configurate.yaml.YamlConfigurationLoader;

/**
 * The YAML files of Bukkit's family. Each is read, filled up with its defaults and saved, with unknown keys left in.
 * Bukkit's reader takes any value. Paper's is Configurate, which throws (Paper's `Configurations.java`).
 */
final class SettingsFiles {
    static final String PAPER = "config/paper-global.yml";
    static final String SHREDDED = "shreddedpaper.yml";
    private static final String WORLD_DEFAULTS = "config/paper-world-defaults.yml";
    private static final String VERSION = "_version";
    /** Paper's `IntOr.Disabled` and `DoubleOr.Disabled`, where the default is a number. */
    private static final Set<String> MAY_BE_DISABLED = Set.of("page-max", "max-tracking-combat-entries",
            "stuck-entity-poi-retry-delay", "max-arrow-despawn-invulnerability", "void-damage-amount");
    private static final Map<String, ConfigurationNode> LOADED = new HashMap<>();

    /** Its section is read whole, so no default fills a gap in it (Paper's `GlobalConfiguration.java`). */
    @ConfigSerializable
    record PacketLimit(@Required double interval, @Required double maxPacketRate, String action) {}

    private SettingsFiles() {}

    /** All that `--initSettings` writes. A full start writes them in `CraftServer`'s constructor. */
    static void completeBukkits() throws IOException {
        completeLeniently("bukkit.yml");
        completeLeniently("commands.yml");
    }

    /** In the order of Paper's `DedicatedServer.java.patch`. */
    static void completeAll(Properties properties) throws IOException {
        Flavour flavour = Flavour.CURRENT;
        completeBukkits();
        completeLeniently("spigot.yml");
        if (!flavour.isPaperFamily()) return;
        completeGlobal();
        ConfigurationNode worldDefaults = completeStrictly(WORLD_DEFAULTS, load(WORLD_DEFAULTS), defaults(WORLD_DEFAULTS));
        if (flavour == Flavour.PURPUR || flavour == Flavour.SHREDDEDPAPER) completeLeniently("purpur.yml");
        if (flavour == Flavour.SHREDDEDPAPER) completeStrictly(SHREDDED, load(SHREDDED), defaults(SHREDDED));
        completeMetrics();
        for (String dimension : Rules.DIMENSIONS) {
            // A world's own file gets only its version (`Configurations.createWorldConfig`).
            String file = properties.getProperty("level-name") + "/dimensions/minecraft/" + dimension + "/paper-world.yml";
            ConfigurationNode own = load(file);
            checkTypes(own, worldDefaults);
            own.node(VERSION).mergeFrom(worldDefaults.node(VERSION));
            save(file, own);
        }
    }

    static int number(String file, String section, String key) {
        return LOADED.get(file).node(section, key).getInt();
    }

    /** From Spigot's `SpigotWorldConfig.java`. The other dimensions' names are left out. */
    static void printWorldSettings(Properties properties) {
        String world = properties.getProperty("level-name");
        ConfigurationNode worlds = LOADED.get("spigot.yml").node("world-settings");
        ConfigurationNode settings = worlds.node(world).copy().mergeFrom(worlds.node("default"));
        if (!settings.node("verbose").getBoolean()) return;
        Log.info("-------- World Settings For [" + world + "] --------");
        Log.info("View Distance: " + Math.clamp(distance("view-distance", settings, properties), 3, 32));
        Log.info("Simulation Distance: " + distance("simulation-distance", settings, properties));
    }

    private static int distance(String key, ConfigurationNode settings, Properties properties) {
        int own = settings.node(key).getInt();
        return own > 0 ? own : Integer.parseInt(properties.getProperty(key));
    }

    private static void completeGlobal() throws IOException {
        ConfigurationNode settings = load(PAPER);
        if (!settings.empty() && settings.node(VERSION).virtual()) {
            Log.print("WARN", "The global config file didn't have a version set, assuming latest");
        }
        ConfigurationNode limit = settings.node("packet-limiter", "all-packets");
        if (!limit.virtual()) limit.get(PacketLimit.class);
        ConfigurationNode defaults = defaults(PAPER);
        if (Flavour.CURRENT == Flavour.FOLIA) defaults.mergeFrom(defaults("folia.yml"));
        completeStrictly(PAPER, settings, defaults);
    }

    /** From Paper's `Metrics.java`. Nothing is sent. */
    private static void completeMetrics() throws IOException {
        String file = "plugins/bStats/config.yml";
        ConfigurationNode settings = load(file);
        if (!settings.node("serverUuid").virtual()) return;
        Map<String, Object> defaults = Map.of("enabled", true, "serverUuid", UUID.randomUUID().toString(), "logFailedRequests", false);
        save(file, settings.mergeFrom(loader(file).createNode().raw(defaults)));
    }

    private static void completeLeniently(String file) throws IOException {
        save(file, load(file).mergeFrom(defaults(file)));
    }

    private static ConfigurationNode completeStrictly(String file, ConfigurationNode settings, ConfigurationNode defaults)
            throws IOException {
        checkTypes(settings, defaults);
        save(file, settings.mergeFrom(defaults));
        return defaults;
    }

    /** Reads each value as Configurate's object mapper would, into a field of its default's type. */
    private static void checkTypes(ConfigurationNode settings, ConfigurationNode defaults) throws SerializationException {
        if (settings.isNull()) return;
        for (var child : defaults.childrenMap().entrySet()) checkTypes(settings.node(child.getKey()), child.getValue());
        Object usual = defaults.rawScalar();
        if (!(usual instanceof Number || usual instanceof Boolean)) return;
        if (MAY_BE_DISABLED.contains(Objects.toString(settings.key())) && "disabled".equals(settings.rawScalar())) return;
        settings.get(usual.getClass());
    }

    private static ConfigurationNode defaults(String file) throws IOException {
        String name = Path.of(file).getFileName().toString();
        return YamlConfigurationLoader.builder().url(Main.class.getResource("/defaults/" + name)).build().load();
    }

    private static ConfigurationNode load(String file) throws IOException {
        return loader(file).load();
    }

    private static void save(String file, ConfigurationNode settings) throws IOException {
        Files.createDirectories(Path.of(file).toAbsolutePath().getParent());
        loader(file).save(settings);
        LOADED.put(file, settings);
    }

    private static YamlConfigurationLoader loader(String file) {
        return YamlConfigurationLoader.builder().path(Path.of(file)).indent(2).nodeStyle(NodeStyle.BLOCK).build();
    }
}
