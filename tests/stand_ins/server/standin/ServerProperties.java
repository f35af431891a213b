package standin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Properties;
import java.util.Random;

/** server.properties, as the game's `Settings.java` and `DedicatedServerProperties.java` treat it. */
final class ServerProperties {
    static final Path FILE = Path.of("server.properties");

    private ServerProperties() {}

    /** Adds the missing keys, keeps unknown ones, and puts the default in place of a number that is none. */
    static Properties complete() throws IOException {
        Properties properties = new Properties();
        try {
            properties = read(FILE);
        } catch (NoSuchFileException problem) {
            if (!Flavour.CURRENT.hasPlugins()) {
                Log.print("ERROR", "Failed to load properties from file: " + FILE + "\n" + Main.stackOf(problem));
            }
        }
        Properties defaults = defaults();
        for (String key : defaults.stringPropertyNames()) {
            String usual = defaults.getProperty(key);
            String value = properties.getProperty(key, usual);
            if (usual.matches("-?\\d+") && !value.matches("[-+]?\\d+")) value = usual;
            if (usual.matches("true|false")) value = Boolean.valueOf(value).toString();
            properties.setProperty(key, value);
        }
        try (Writer writer = Files.newBufferedWriter(FILE)) {
            properties.store(writer, "Minecraft server properties");
        }
        return properties;
    }

    /** The game goes on with its usual layers (MC-195468). */
    static void checkGenerator(Properties properties) {
        String settings = properties.getProperty("generator-settings");
        if (properties.getProperty("level-type").matches("(?i)(minecraft:)?flat") && !settings.contains("layers")) {
            Log.print("ERROR", "No key layers in MapLike[" + settings + "]");
        }
    }

    static Properties read(Path file) throws IOException {
        try {
            return parse(Files.readString(file, UTF_8));
        } catch (CharacterCodingException _) {
            return parse(Files.readString(file, ISO_8859_1));
        }
    }

    private static Properties defaults() throws IOException {
        try (InputStream text = Main.class.getResourceAsStream("/defaults/server-properties.txt")) {
            Properties defaults = parse(new String(text.readAllBytes(), UTF_8).replace(';', '\n'));
            byte[] secret = new byte[20];
            new Random().nextBytes(secret);
            defaults.setProperty("management-server-secret", HexFormat.of().formatHex(secret));
            if (Flavour.CURRENT.hasPlugins()) defaults.setProperty("debug", "false");
            if (Flavour.CURRENT.isPaperFamily()) defaults.setProperty("pause-when-empty-seconds", "-1");
            return defaults;
        }
    }

    private static Properties parse(String text) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        return properties;
    }
}
