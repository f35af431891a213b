package tickbench.host.things;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import tickbench.host.world.World;

/** The barrels and hoppers that commands have placed. Used only on the tick scheduler thread. */
public final class Containers {
    private static final int BARREL_SLOTS = 27;

    private final World world;
    private final Map<BlockVec, Container> containers = new HashMap<>();
    private final Set<Hopper> hoppers = new LinkedHashSet<>();

    public Containers(World world) {
        this.world = world;
    }

    public static boolean isContainer(Block block) {
        return block.compare(Block.BARREL) || block.compare(Block.HOPPER);
    }

    /** Whatever was there is gone with its items. Slots that the block lacks are ignored, as in vanilla. */
    public void replace(BlockVec at, Block block, Map<Integer, ItemStack> items) {
        if (containers.remove(at) instanceof Hopper hopper) hoppers.remove(hopper);
        if (!isContainer(block)) return;
        Container container = block.compare(Block.HOPPER) ? new Hopper(at, block) : new Container(BARREL_SLOTS);
        for (int slot = 0; slot < container.slots.length; slot++) {
            container.slots[slot] = items.getOrDefault(slot, ItemStack.AIR);
        }
        containers.put(at, container);
        if (container instanceof Hopper hopper) hoppers.add(hopper);
    }

    /** Returns -1 where there is no container. */
    public int countAt(BlockVec at) {
        Container container = at(at);
        return container == null ? -1 : container.count();
    }

    /** In the order in which they were placed. */
    public void tick() {
        if (hoppers.isEmpty()) return;
        Map<Long, Boolean> simulated = new HashMap<>();
        for (Hopper hopper : hoppers) {
            int x = hopper.at.chunkX();
            int z = hopper.at.chunkZ();
            if (simulated.computeIfAbsent(CoordConversion.chunkIndex(x, z), _ -> world.simulates(x, z))) {
                hopper.tick(world.getWorldAge(), this, world);
            }
        }
    }

    Container at(BlockVec at) {
        return containers.get(at);
    }
}
