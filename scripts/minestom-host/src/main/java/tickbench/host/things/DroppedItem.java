package tickbench.host.things;

import java.util.ArrayList;
import java.util.List;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.instance.EntityTracker;
import net.minestom.server.item.ItemStack;

/** An item that falls on a tick worker, and ages and merges between ticks. */
final class DroppedItem extends ItemEntity {
    private static final int LIFETIME = 6000, AGELESS = -32768;
    private static final int MERGE_PERIOD_AT_REST = 40, MERGE_PERIOD_MOVING = 2;
    // Half a block between the boxes, which are a quarter wide and high.
    private static final double MERGE_REACH = 0.75, MERGE_HEIGHT = 0.25;

    private int age;
    private int ticks;
    private boolean awake;
    private Pos before;

    DroppedItem(ItemStack stack, int age) {
        super(stack);
        this.age = age;
        // Minestom's own merging goes by the clock, and touches other workers' entities.
        setMergeable(false);
        setPickable(false);
    }

    @Override
    public void tick(long time) {
        if (awake) super.tick(time);
    }

    /** Runs on the tick scheduler thread, before the workers start. */
    void prepareTick(boolean awake) {
        this.awake = awake;
        if (!awake || isRemoved()) return;
        boolean moved = before != null && !before.sameBlock(position);
        before = position;
        if (++ticks % (moved ? MERGE_PERIOD_MOVING : MERGE_PERIOD_AT_REST) == 0) mergeWithNeighbours();
        if (age != AGELESS && ++age >= LIFETIME || instance.isInVoid(position)) remove();
    }

    private boolean canMerge() {
        return !isRemoved() && age != AGELESS && getItemStack().amount() < getItemStack().maxStackSize();
    }

    private void mergeWithNeighbours() {
        if (!canMerge()) return;
        List<DroppedItem> near = new ArrayList<>();
        instance.getEntityTracker().nearbyEntities(position, 2 * MERGE_REACH, EntityTracker.Target.ITEMS, other -> {
            if (other != this && other instanceof DroppedItem item && touches(item.position)) near.add(item);
        });
        for (DroppedItem other : near) {
            ItemStack own = getItemStack();
            int amount = own.amount() + other.getItemStack().amount();
            if (!other.canMerge() || amount > own.maxStackSize() || !own.isSimilar(other.getItemStack())) continue;
            setItemStack(own.withAmount(amount));
            age = Math.min(age, other.age);
            other.remove();
        }
    }

    private boolean touches(Pos other) {
        return Math.abs(other.x() - position.x()) < MERGE_REACH
                && Math.abs(other.z() - position.z()) < MERGE_REACH
                && Math.abs(other.y() - position.y()) < MERGE_HEIGHT;
    }
}
