package standin;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command once its names are resolved. On Bukkit's family a plugin's command wins over the game's bare name, and
 * `minecraft:` asks for the game's (`CraftServer.setVanillaCommands`). After `run`, Spigot knows only the game's bare
 * names, while Paper resolves them as it does the first word (Paper's issue 10995).
 *
 * @param prefix the `execute ... run ` before the innermost command, or nothing
 * @param plugin the plugin that takes the innermost command, or null
 */
record Command(String prefix, String innermost, String plugin) {
    private static final String NAMESPACE = "minecraft:";
    private static final Pattern DIMENSION = Pattern.compile(".* in (?:minecraft:)?(\\S+) .*");

    static Command of(String line) {
        List<String> prefixes = new ArrayList<>();
        for (String rest = line; ; ) {
            String plugin = null;
            if (prefixes.isEmpty() ? Flavour.CURRENT.hasPlugins() : Flavour.CURRENT.isPaperFamily()) {
                plugin = Plugins.ownerOf(rest.split(" ", 2)[0]);
                rest = rest.replaceFirst("^" + NAMESPACE, "");
            }
            String[] parts = rest.split("(?<= run )", 2);
            if (!rest.startsWith("execute ") || parts.length < 2) return new Command(String.join("", prefixes), rest, plugin);
            prefixes.add(parts[0]);
            rest = parts[1];
        }
    }

    String[] words() {
        return innermost.split(" +");
    }

    String name() {
        return words()[0];
    }

    boolean hasUnknownNamespace() {
        return name().startsWith(NAMESPACE);
    }

    String dimensionOr(String sendersOwn) {
        Matcher found = DIMENSION.matcher(prefix);
        return found.matches() ? found.group(1) : sendersOwn;
    }

    /** A plugin's `tp` moves the player, but knows nothing of `execute in` (EssentialsX's issue 5946). */
    String forTheHost() {
        return plugin == null ? prefix + innermost : innermost;
    }
}
