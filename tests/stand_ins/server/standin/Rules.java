package standin;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Answers `gamerule` and `difficulty` where the host cannot. Bukkit's family keeps both for each world (Paper's
 * `GameRuleCommand.java.patch` and `DifficultyCommand.java.patch`). The host obeys the overworld's everywhere.
 */
final class Rules {
    static final String OVERWORLD = "overworld";
    static final List<String> DIMENSIONS = List.of(OVERWORLD, "the_nether", "the_end");
    private static final Map<String, String> OF_THE_HOST =
            Map.of("max_entity_cramming", "24", "advance_time", "true", "spawn_mobs", "true", "advance_weather", "true");

    private final Map<String, Map<String, String>> rules = new HashMap<>();
    private final Map<String, String> difficulties = new HashMap<>();

    Rules(String difficulty) {
        Map<String, String> defaults = new HashMap<>(
                Map.of("random_tick_speed", "3", "respawn_radius", "10", "immediate_respawn", "false"));
        List.of("spawn_phantoms", "spawn_patrols", "spawn_wandering_traders", "player_movement_check",
                        "raids", "send_command_feedback", "log_admin_commands", "mob_griefing", "fall_damage",
                        "show_advancement_messages", "spectators_generate_chunks", "locator_bar")
                .forEach(rule -> defaults.put(rule, "true"));
        for (String dimension : DIMENSIONS) {
            rules.put(dimension, new HashMap<>(defaults));
            if (!dimension.equals(OVERWORLD)) rules.get(dimension).putAll(OF_THE_HOST);
            difficulties.put(dimension, difficulty);
        }
    }

    /** Null for a command that is the host's to answer. */
    synchronized String reply(String dimension, String[] words) {
        if (!DIMENSIONS.contains(dimension)) return null;
        String world = Flavour.CURRENT.hasPlugins() ? dimension : OVERWORLD;
        return switch (words[0]) {
            case "gamerule" -> gameRule(rules.get(world), words);
            case "difficulty" -> difficulty(world, words);
            default -> null;
        };
    }

    private static String gameRule(Map<String, String> values, String[] words) {
        String name = words.length < 2 ? "" : words[1].replaceFirst("^minecraft:", "");
        String value = values.get(name);
        if (value == null) return null;
        if (words.length == 2) return "Gamerule " + name + " is currently set to: " + value;
        if (words.length > 3 || !words[2].matches(value.matches("\\d+") ? "\\d+" : "true|false")) return null;
        values.put(name, words[2]);
        return "Gamerule " + name + " is now set to: " + words[2];
    }

    private String difficulty(String world, String[] words) {
        boolean isSetting = words.length == 2 && words[1].matches("peaceful|easy|normal|hard");
        if (isSetting && Ticker.STUCK_DIFFICULTY != null) return "The difficulty has been set to " + named(words[1]);
        if (world.equals(OVERWORLD)) return null;
        if (words.length == 1) return "The difficulty is " + named(difficulties.get(world));
        if (!isSetting) return null;
        return words[1].equals(difficulties.put(world, words[1]))
                ? "The difficulty did not change; it is already set to " + named(words[1])
                : "The difficulty has been set to " + named(words[1]);
    }

    private static String named(String difficulty) {
        return Character.toUpperCase(difficulty.charAt(0)) + difficulty.substring(1);
    }
}
