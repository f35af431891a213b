package tickbench.host.things;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.instance.Chunk;
import net.minestom.server.item.ItemStack;
import tickbench.host.world.World;

/** Every dropped item, in summon order. Used only on the tick scheduler thread. */
public final class Items {
    private final World world;
    private final List<DroppedItem> items = new ArrayList<>();

    public Items(World world) {
        this.world = world;
    }

    public Entity drop(ItemStack stack, int age, Pos position) {
        DroppedItem item = new DroppedItem(stack, age);
        world.loadChunk(position).join();
        item.setInstance(world, position).join();
        items.add(item);
        return item;
    }

    public Stream<? extends Entity> lying() {
        return items.stream().filter(item -> !item.isRemoved());
    }

    public void prepareTick() {
        if (items.isEmpty()) return;
        items.removeIf(Entity::isRemoved);
        Map<Chunk, Boolean> simulated = new IdentityHashMap<>();
        for (DroppedItem item : items) {
            item.prepareTick(simulated.computeIfAbsent(
                    item.getChunk(), chunk -> world.simulates(chunk.getChunkX(), chunk.getChunkZ())));
        }
    }
}
