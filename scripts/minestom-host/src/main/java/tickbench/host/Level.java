package tickbench.host;

import java.util.Map;
import java.util.stream.Stream;
import net.minestom.server.entity.Entity;
import net.minestom.server.network.packet.server.play.SetTimePacket;
import tickbench.host.mobs.Mobs;
import tickbench.host.things.Containers;
import tickbench.host.things.Items;
import tickbench.host.world.World;

/** One dimension, with all that lives in it. */
public record Level(World world, Mobs mobs, Items items, Containers containers) {
    private static final int TIME_PACKET_PERIOD = 20;

    Level(World world, GameRules rules, long seed) {
        this(world, new Mobs(world, rules, seed), new Items(world), new Containers(world));
    }

    /** Without the players. */
    public Stream<Entity> entities() {
        return Stream.concat(mobs.alive(), items.lying());
    }

    /** Settles everything that the tick workers are about to read. */
    void prepareTick() {
        world.workstations().applyBlockChanges();
        mobs.prepareTick();
        items.prepareTick();
        containers.tick();
        if (world.getWorldAge() % TIME_PACKET_PERIOD == 0) {
            world.sendGroupedPacket(new SetTimePacket(world.getWorldAge(), Map.of()));
        }
    }
}
