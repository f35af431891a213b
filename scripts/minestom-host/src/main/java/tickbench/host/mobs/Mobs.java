package tickbench.host.mobs;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityType;
import net.minestom.server.instance.Chunk;
import tickbench.host.GameRules;
import tickbench.host.players.HostPlayer;
import tickbench.host.world.Seeds;
import tickbench.host.world.World;

/** Every mob, in summon order. Used only on the tick scheduler thread. */
public final class Mobs {
    private final World world;
    private final GameRules rules;
    private final long seed;
    private final List<Mob> mobs = new ArrayList<>();
    private long summoned;

    public Mobs(World world, GameRules rules, long seed) {
        this.world = world;
        this.rules = rules;
        this.seed = seed;
    }

    public Mob summon(EntityType type, Pos position) {
        SplittableRandom random = new SplittableRandom(Seeds.derive(seed, summoned++));
        Mob mob = type == EntityType.VILLAGER
                ? new Villager(random, world.workstations())
                : Species.isChaser(type) ? new Chaser(type, random) : new Mob(type, random);
        // With the chunk at hand, the mob is placed on this thread and not on the loader's.
        world.loadChunk(position).join();
        mob.setInstance(world, position).join();
        mobs.add(mob);
        return mob;
    }

    public Stream<Mob> alive() {
        return mobs.stream().filter(mob -> !mob.isDead());
    }

    public void killHostile() {
        alive().filter(mob -> Species.isHostile(mob.getEntityType())).forEach(Mob::kill);
    }

    /** Does what touches more than one mob, in summon order, so that no outcome depends on the workers. */
    public void prepareTick() {
        for (Mob mob : mobs) {
            if (mob.isDead()) mob.remove();
        }
        mobs.removeIf(Mob::isRemoved);

        Crowd crowd = new Crowd(mobs, rules.maxEntityCramming());
        List<HostPlayer> prey = world.getPlayers().stream()
                .map(HostPlayer.class::cast)
                .filter(HostPlayer::isPrey)
                .toList();
        Map<Chunk, Boolean> simulated = new IdentityHashMap<>();
        for (int place = 0; place < mobs.size(); place++) {
            Mob mob = mobs.get(place);
            boolean awake = simulated.computeIfAbsent(
                    mob.getChunk(), chunk -> world.simulates(chunk.getChunkX(), chunk.getChunkZ()));
            mob.prepareTick(crowd, place, awake);
            if (awake && mob instanceof Chaser chaser) chaser.hunt(prey);
        }
    }
}
