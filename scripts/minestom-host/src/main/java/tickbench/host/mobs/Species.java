package tickbench.host.mobs;

import java.util.Set;
import net.minestom.server.entity.EntityType;

/** The entity types that the host simulates: those that get about by walking. */
public final class Species {
    private static final Set<String> PEACEFUL = Set.of(
            "armadillo", "camel", "cat", "chicken", "copper_golem", "cow", "donkey", "fox", "frog", "goat",
            "horse", "iron_golem", "llama", "mooshroom", "mule", "ocelot", "panda", "pig", "polar_bear",
            "rabbit", "sheep", "skeleton_horse", "sniffer", "snow_golem", "strider", "trader_llama",
            "turtle", "villager", "wandering_trader", "wolf");
    private static final Set<String> HOSTILE = Set.of(
            "bogged", "cave_spider", "creaking", "creeper", "drowned", "enderman", "endermite", "evoker",
            "husk", "illusioner", "parched", "piglin_brute", "pillager", "ravager", "silverfish", "skeleton",
            "spider", "stray", "vindicator", "warden", "witch", "wither_skeleton", "zoglin", "zombie",
            "zombie_villager", "zombified_piglin");
    private static final Set<String> CHASERS = Set.of(
            "cave_spider", "endermite", "husk", "spider", "vindicator", "zombie", "zombie_villager");

    private Species() {}

    static boolean isChaser(EntityType type) {
        return CHASERS.contains(type.key().value());
    }

    public static boolean isSimulated(EntityType type) {
        return PEACEFUL.contains(type.key().value()) || isHostile(type);
    }

    public static boolean isHostile(EntityType type) {
        return HOSTILE.contains(type.key().value());
    }
}
