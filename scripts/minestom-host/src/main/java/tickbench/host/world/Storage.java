package tickbench.host.world;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import net.kyori.adventure.key.Key;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.anvil.AnvilLoader;

/** The region files. Any thread may load or save. */
final class Storage extends AnvilLoader {
    private final WorkstationIndex workstations;
    private final Set<Long> writtenRegions = ConcurrentHashMap.newKeySet();
    // Minestom opens a region file twice if one thread reads it while another creates it.
    private final ReadWriteLock creation = new ReentrantReadWriteLock();

    Storage(Path folder, Key dimension, WorkstationIndex workstations) {
        super(folder, dimension);
        this.workstations = workstations;
    }

    @Override
    public Chunk loadChunk(Instance instance, int chunkX, int chunkZ) {
        Chunk saved = read(instance, chunkX, chunkZ);
        workstations.noteChunk(chunkX, chunkZ);
        if (saved != null) workstations.noteSavedBlocks(saved);
        return saved;
    }

    @Override
    public void saveChunk(Chunk chunk) {
        long region = CoordConversion.regionIndex(chunk.getChunkX() >> 5, chunk.getChunkZ() >> 5);
        Lock lock = writtenRegions.contains(region) ? creation.readLock() : creation.writeLock();
        lock.lock();
        try {
            super.saveChunk(chunk);
            writtenRegions.add(region);
        } finally {
            lock.unlock();
        }
    }

    /** Returns null if the chunk was never saved. */
    Chunk read(Instance instance, int chunkX, int chunkZ) {
        creation.readLock().lock();
        try {
            return super.loadChunk(instance, chunkX, chunkZ);
        } finally {
            creation.readLock().unlock();
        }
    }
}
