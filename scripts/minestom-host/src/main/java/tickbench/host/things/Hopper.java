package tickbench.host.things;

import java.util.List;
import java.util.Locale;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.instance.EntityTracker;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockFace;
import net.minestom.server.item.ItemStack;
import net.minestom.server.utils.Direction;

/** Pushes one item and pulls one, and then rests for eight ticks if it did either. */
final class Hopper extends Container {
    private static final int SLOTS = 5, COOLDOWN = 8;
    private static final double RIM = 11 / 16.0;

    final BlockVec at;
    private final BlockVec outlet;
    private final BlockVec above;
    private int cooldown;
    private long lastTick = -1;

    Hopper(BlockVec at, Block block) {
        super(SLOTS);
        Direction facing = Direction.valueOf(block.getProperty("facing").toUpperCase(Locale.ROOT));
        this.at = at;
        outlet = at.add(facing.normalX(), facing.normalY(), facing.normalZ());
        above = at.relative(BlockFace.TOP);
    }

    void tick(long tick, Containers containers, Instance world) {
        lastTick = tick;
        if (--cooldown > 0) return;
        cooldown = 0;
        if (transfer(tick, containers, world)) cooldown = COOLDOWN;
    }

    /** An empty hopper rests when it is fed, so that an item takes as long through each of a line. */
    @Override
    boolean takeOne(ItemStack like, long tick) {
        boolean wasEmpty = count() == 0;
        if (!super.takeOne(like, tick)) return false;
        if (wasEmpty) cooldown = lastTick >= tick ? COOLDOWN - 1 : COOLDOWN;
        return true;
    }

    private boolean transfer(long tick, Containers containers, Instance world) {
        Container target = containers.at(outlet);
        Container source = containers.at(above);
        boolean pushed = target != null && giveOne(target, tick);
        boolean pulled = source != null ? source.giveOne(this, tick) : collect(tick, world);
        return pushed || pulled;
    }

    /** Takes what fits of one dropped stack, unless a full block covers it. */
    private boolean collect(long tick, Instance world) {
        if (world.getBlock(above, Block.Getter.Condition.TYPE).registry().occludes()) return false;
        List<ItemEntity> within = world.getEntityTracker().chunkEntities(at, EntityTracker.Target.ITEMS).stream()
                .filter(item -> isWithinReach(item.getPosition()))
                .toList();
        for (ItemEntity item : within) {
            ItemStack stack = item.getItemStack();
            int taken = 0;
            while (taken < stack.amount() && takeOne(stack, tick)) taken++;
            if (taken == stack.amount()) {
                item.remove();
            } else if (taken > 0) {
                item.setItemStack(stack.consume(taken));
            }
            if (taken > 0) return true;
        }
        return false;
    }

    private boolean isWithinReach(Pos item) {
        double height = item.y() - at.y();
        return item.blockX() == at.blockX() && item.blockZ() == at.blockZ() && RIM <= height && height < 2;
    }
}
