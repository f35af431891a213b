package tickbench.host.commands;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.RelativeFlags;
import net.minestom.server.item.ItemStack;
import net.minestom.server.world.Difficulty;
import tickbench.host.mobs.Species;
import tickbench.host.text.Message;
import tickbench.host.text.Phrase;

/** summon, tp and kill. */
final class EntityCommands {
    // No mob despawns here, so this tag always holds.
    private static final Set<String> SUMMON_TAGS = Set.of("PersistenceRequired");
    private static final Set<String> ITEM_TAGS = Set.of("Item", "Age");

    private EntityCommands() {}

    static Action summon(Arguments arguments) {
        String id = arguments.next();
        EntityType type = Arguments.entityType(id);
        if (type == null) {
            String fullId = id.contains(":") ? id : "minecraft:" + id;
            throw arguments.error(Phrase.UNKNOWN_ELEMENT.with(fullId, "minecraft:entity_type"));
        }
        boolean placed = arguments.hasNext() && !arguments.nextStartsWith("{");
        Coordinates place = placed ? Coordinates.ofEntity(arguments) : Coordinates.HERE;
        if (type == EntityType.ITEM && arguments.hasNext()) return drop(arguments, place);
        if (arguments.hasNext() && !SUMMON_TAGS.containsAll(arguments.nbt(arguments.next()).keySet())) {
            throw arguments.incorrect();
        }
        return source -> {
            Vec position = place.resolveInBounds(source, Phrase.INVALID_SUMMON_POSITION);
            if (!Species.isSimulated(type)) throw new Refusal(Phrase.CANNOT_SUMMON.with());
            if (Species.isHostile(type) && MinecraftServer.getDifficulty() == Difficulty.PEACEFUL) {
                throw new Refusal(Phrase.NO_MONSTERS_IN_PEACEFUL.with());
            }
            source.confirm(Phrase.SUMMONED.with(nameOf(source.level().mobs().summon(type, position.asPos()))));
        };
    }

    private static Action drop(Arguments arguments, Coordinates place) {
        CompoundBinaryTag nbt = arguments.nbt(arguments.next());
        if (!ITEM_TAGS.containsAll(nbt.keySet())) throw arguments.incorrect();
        ItemStack stack = ItemCommands.stack(arguments, nbt.getCompound("Item"));
        return source -> {
            Vec position = place.resolveInBounds(source, Phrase.INVALID_SUMMON_POSITION);
            Entity item = source.level().items().drop(stack, nbt.getInt("Age"), position.asPos());
            source.confirm(Phrase.SUMMONED.with(nameOf(item)));
        };
    }

    static Action teleport(Arguments arguments) {
        Selector selector = Selector.ofEntities(arguments);
        Coordinates place = Coordinates.ofEntity(arguments);
        return source -> {
            List<Entity> targets = selector.requireEntities(source);
            Vec to = place.resolveInBounds(source, Phrase.INVALID_TELEPORT_POSITION);
            // With the chunk at hand the move happens now, so the next command sees it.
            source.level().world().loadChunk(to).join();
            for (Entity target : targets) {
                if (target.getInstance() != source.level().world()) {
                    target.setInstance(source.level().world(), to.asPos()).join();
                    continue;
                }
                // Only this overload makes Minestom resend chunks that a player visited lately.
                target.teleport(target.getPosition().withCoord(to), null, RelativeFlags.NONE).join();
            }
            boolean one = targets.size() == 1;
            source.confirm((one ? Phrase.TELEPORTED_ONE : Phrase.TELEPORTED_MANY).with(
                    one ? nameOf(targets.getFirst()) : targets.size(), fixed(to.x()), fixed(to.y()), fixed(to.z())));
        };
    }

    static Action kill(Arguments arguments) {
        Selector selector = Selector.ofEntities(arguments);
        return source -> {
            List<Entity> targets = selector.requireEntities(source);
            for (Entity target : targets) {
                if (target instanceof LivingEntity living) living.kill();
                else target.remove();
            }
            source.confirm(targets.size() == 1
                    ? Phrase.KILLED_ONE.with(nameOf(targets.getFirst()))
                    : Phrase.KILLED_MANY.with(targets.size()));
        };
    }

    private static Object nameOf(Entity entity) {
        if (entity instanceof Player player) return player.getUsername();
        EntityType type = entity.getEntityType();
        return Message.name(type.registry().translationKey(), type.key().value());
    }

    private static String fixed(double coordinate) {
        return String.format(Locale.ROOT, "%f", coordinate);
    }
}
