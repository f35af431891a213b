package tickbench.host.world;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.entity.VillagerProfession;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.palette.Palette;

/**
 * The points of interest of a world, with an entry for every section of every loaded chunk.
 *
 * <p>Any thread may note a change. The index itself changes only on the tick scheduler thread,
 * while the tick workers are parked, so they read it without locks.
 */
public final class WorkstationIndex {
    public static final int LOWEST_SECTION = -4;
    public static final int HIGHEST_SECTION = 19;

    private final Long2ObjectMap<List<Workstation>> sections = new Long2ObjectOpenHashMap<>();
    private final Queue<Runnable> pendingChanges = new ConcurrentLinkedQueue<>();

    /** The workstations of one section, claimed or not. */
    public List<Workstation> inSection(int sectionX, int sectionY, int sectionZ) {
        return sections.getOrDefault(key(sectionX, sectionY, sectionZ), List.of());
    }

    /** Returns false if the workstation is taken or gone. */
    public boolean claim(Workstation workstation) {
        if (!workstation.isFree()) return false;
        workstation.claimed = true;
        return true;
    }

    public void release(Workstation workstation) {
        workstation.claimed = false;
    }

    public void applyBlockChanges() {
        for (Runnable change; (change = pendingChanges.poll()) != null; ) change.run();
    }

    void noteChunk(int chunkX, int chunkZ) {
        pendingChanges.add(() -> {
            for (int y = LOWEST_SECTION; y <= HIGHEST_SECTION; y++) {
                sections.put(key(chunkX, y, chunkZ), new ArrayList<>(0));
            }
        });
    }

    void noteSavedBlocks(Chunk chunk) {
        for (int sectionY = LOWEST_SECTION; sectionY <= HIGHEST_SECTION; sectionY++) {
            BlockVec corner = new BlockVec(chunk.getChunkX() * 16, sectionY * 16, chunk.getChunkZ() * 16);
            Palette blocks = chunk.getSection(sectionY).blockPalette();
            int only = blocks.singleValue();
            if (only >= 0 && Workstation.professionOf(Block.fromStateId(only)) == null) continue;
            blocks.getAllPresent((x, y, z, state) -> {
                Block block = Block.fromStateId(state);
                if (Workstation.professionOf(block) != null) noteBlock(corner.add(x, y, z), block);
            });
        }
    }

    void noteBlock(BlockVec position, Block block) {
        pendingChanges.add(() -> update(position, Workstation.professionOf(block)));
    }

    private void update(BlockVec position, VillagerProfession profession) {
        List<Workstation> section = inSection(position.chunkX(), position.blockY() >> 4, position.chunkZ());
        for (Workstation existing : section) {
            if (!existing.position().equals(position)) continue;
            // A new state of the same block, such as a fuller composter, keeps its villager.
            if (existing.profession() == profession) return;
            existing.removed = true;
            section.remove(existing);
            break;
        }
        if (profession != null) section.add(new Workstation(position, profession));
    }

    private static long key(int sectionX, int sectionY, int sectionZ) {
        return (sectionX & 0xFFFFFFL) << 32 | (sectionZ & 0xFFFFFFL) << 8 | sectionY & 0xFF;
    }
}
