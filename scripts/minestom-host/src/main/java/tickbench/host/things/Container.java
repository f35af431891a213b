package tickbench.host.things;

import java.util.Arrays;
import net.minestom.server.item.ItemStack;

/** The slots of a barrel or a hopper. */
class Container {
    final ItemStack[] slots;

    Container(int size) {
        slots = new ItemStack[size];
        Arrays.fill(slots, ItemStack.AIR);
    }

    int count() {
        int count = 0;
        for (ItemStack stack : slots) count += stack.isAir() ? 0 : stack.amount();
        return count;
    }

    /** Moves one item, from the first slot whose item fits. */
    boolean giveOne(Container target, long tick) {
        for (int slot = 0; slot < slots.length; slot++) {
            if (!slots[slot].isAir() && target.takeOne(slots[slot], tick)) {
                slots[slot] = slots[slot].consume(1);
                return true;
            }
        }
        return false;
    }

    boolean takeOne(ItemStack like, long tick) {
        for (int slot = 0; slot < slots.length; slot++) {
            ItemStack held = slots[slot];
            if (held.isAir() || held.amount() < held.maxStackSize() && held.isSimilar(like)) {
                slots[slot] = like.withAmount(held.isAir() ? 1 : held.amount() + 1);
                return true;
            }
        }
        return false;
    }
}
