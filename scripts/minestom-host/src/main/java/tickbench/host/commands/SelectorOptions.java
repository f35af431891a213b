package tickbench.host.commands;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.collision.BoundingBox;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import tickbench.host.mobs.Villager;
import tickbench.host.text.Phrase;

/** What stands in a selector's brackets. */
final class SelectorOptions {
    private static final Set<String> REPEATABLE = Set.of("type", "nbt");

    private final Map<String, Double> numbers = new HashMap<>();
    private Predicate<Entity> filter = _ -> true;
    private boolean onlyPlayers;
    private double minDistance = 0;
    private double maxDistance = Double.POSITIVE_INFINITY;
    private int limit = Integer.MAX_VALUE;

    void read(Arguments arguments, String bracketed) {
        Set<String> seen = new HashSet<>();
        for (Map.Entry<String, String> option : arguments.pairs(bracketed)) {
            String name = option.getKey();
            String value = option.getValue();
            if (!seen.add(name) && !REPEATABLE.contains(name)) {
                throw arguments.error(Phrase.INAPPLICABLE_OPTION.with(name));
            }
            switch (name) {
                case "x", "y", "z", "dx", "dy", "dz" -> numbers.put(name, arguments.decimal(value));
                case "distance" -> readDistance(arguments, value);
                case "limit" -> readLimit(arguments, value);
                case "type" -> {
                    require(value, id -> hasType(arguments, id));
                    onlyPlayers |= Arguments.entityType(value) == EntityType.PLAYER;
                }
                case "nbt" -> require(value, nbt -> hasProfession(arguments, nbt));
                default -> throw arguments.error(Phrase.UNKNOWN_OPTION.with(name));
            }
        }
    }

    boolean wantsOnlyPlayers() {
        return onlyPlayers;
    }

    List<Entity> apply(Stream<? extends Entity> candidates, Vec source) {
        Vec origin = new Vec(
                numbers.getOrDefault("x", source.x()),
                numbers.getOrDefault("y", source.y()),
                numbers.getOrDefault("z", source.z()));
        boolean boxed = Stream.of("dx", "dy", "dz").anyMatch(numbers::containsKey);
        return candidates
                .filter(filter)
                .filter(entity -> entity.getDistance(origin) >= minDistance)
                .filter(entity -> entity.getDistance(origin) <= maxDistance)
                .filter(entity -> !boxed || touchesBox(entity, origin))
                .limit(limit)
                .map(Entity.class::cast)
                .toList();
    }

    private boolean touchesBox(Entity entity, Vec origin) {
        Vec at = entity.getPosition().asVec().sub(origin);
        BoundingBox body = entity.getBoundingBox();
        return overlaps("dx", at.x() + body.minX(), at.x() + body.maxX())
                && overlaps("dy", at.y() + body.minY(), at.y() + body.maxY())
                && overlaps("dz", at.z() + body.minZ(), at.z() + body.maxZ());
    }

    /** As in vanilla, the box takes in the whole block at its upper end. */
    private boolean overlaps(String axis, double low, double high) {
        double extent = numbers.getOrDefault(axis, 0.0);
        return high > Math.min(0, extent) && low < Math.max(0, extent) + 1;
    }

    private void require(String value, Function<String, Predicate<Entity>> test) {
        filter = filter.and(value.startsWith("!") ? test.apply(value.substring(1)).negate() : test.apply(value));
    }

    private void readLimit(Arguments arguments, String value) {
        limit = arguments.integer(value);
        if (limit < 1) throw arguments.error(Phrase.LIMIT_TOO_SMALL.with());
    }

    private void readDistance(Arguments arguments, String range) {
        String[] ends = range.split("\\.\\.", 2);
        String low = ends[0];
        String high = ends[ends.length - 1];
        if (low.isEmpty() && high.isEmpty()) throw arguments.error(Phrase.EMPTY_RANGE.with());
        if (!low.isEmpty()) minDistance = arguments.decimal(low);
        if (!high.isEmpty()) maxDistance = arguments.decimal(high);
        if (minDistance < 0 || maxDistance < 0) throw arguments.error(Phrase.NEGATIVE_DISTANCE.with());
        if (minDistance > maxDistance) throw arguments.error(Phrase.SWAPPED_RANGE.with());
    }

    private static Predicate<Entity> hasType(Arguments arguments, String id) {
        EntityType type = Arguments.entityType(id);
        if (type == null) throw arguments.error(Phrase.INVALID_ENTITY_TYPE.with(id));
        return entity -> entity.getEntityType() == type;
    }

    /** A villager's profession is the only NBT that can be matched. */
    private static Predicate<Entity> hasProfession(Arguments arguments, String text) {
        CompoundBinaryTag nbt = arguments.nbt(text);
        CompoundBinaryTag data = nbt.getCompound("VillagerData");
        String profession = data.getString("profession");
        if (nbt.size() != 1 || data.size() != 1 || profession.isEmpty()) throw arguments.incorrect();
        return entity -> entity instanceof Villager villager && villager.profession().name().equals(profession);
    }
}
