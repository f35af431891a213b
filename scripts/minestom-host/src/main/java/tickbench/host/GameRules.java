package tickbench.host;

import java.util.HashMap;
import java.util.Map;

/** The game rules that the host has, under their 26.1 names. A value is a Boolean or an Integer. */
public final class GameRules {
    public static final String ADVANCE_TIME = "advance_time";
    private static final String MAX_ENTITY_CRAMMING = "max_entity_cramming";

    // Mobs never spawn by themselves and the sky stays clear, whatever the last two say.
    private final Map<String, Object> values = new HashMap<>(Map.of(
            MAX_ENTITY_CRAMMING, 24, ADVANCE_TIME, true, "spawn_mobs", true, "advance_weather", true));

    /** Returns null for an unknown rule. */
    public Object get(String name) {
        return values.get(name);
    }

    public void set(String name, Object value) {
        values.put(name, value);
    }

    public int maxEntityCramming() {
        return (Integer) values.get(MAX_ENTITY_CRAMMING);
    }
}
