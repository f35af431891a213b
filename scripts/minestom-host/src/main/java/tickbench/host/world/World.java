package tickbench.host.world;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.instance.InstanceBlockUpdateEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.DimensionType;
import tickbench.host.Settings;

/** A dimension: its chunks, which of them simulate, and its workstations. Chunks never unload. */
public final class World extends InstanceContainer {
    // A planted slowness of known size, which costs the tick nothing.
    private static final int CHUNK_DELAY_MS = Integer.getInteger("tickbench.chunk-delay", 0);

    private final Storage storage;
    private final WorkstationIndex workstations;
    private final Map<Long, CompletableFuture<Chunk>> retrievals = new ConcurrentHashMap<>();
    private final LongSet forcedChunks = new LongOpenHashSet();
    private final int simulationDistance;
    private final Pos spawn;
    private volatile boolean isDelayed;
    private CompletableFuture<Void> lastTurn = CompletableFuture.completedFuture(null);

    private World(
            Settings settings, RegistryKey<DimensionType> dimension, Storage storage, WorkstationIndex workstations) {
        super(new UUID(dimension.key().asString().hashCode(), settings.seed()), dimension, storage);
        this.storage = storage;
        this.workstations = workstations;
        simulationDistance = settings.simulationDistance();
        Terrain terrain = new Terrain(settings.seed());
        spawn = new Pos(0.5, terrain.topAt(0, 0) + 1, 0.5);
        setGenerator(terrain);
        viewDistance(settings.viewDistance());
        eventNode().addListener(InstanceBlockUpdateEvent.class,
                event -> workstations.noteBlock(event.getBlockPosition(), event.getBlock()));
    }

    /** Returns once the chunks that a joining player sees are loaded. */
    public static World open(Settings settings, RegistryKey<DimensionType> dimension) {
        WorkstationIndex workstations = new WorkstationIndex();
        Storage storage = new Storage(Path.of(settings.levelName()), dimension.key(), workstations);
        World world = new World(settings, dimension, storage, workstations);
        MinecraftServer.getInstanceManager().registerInstance(world);
        int radius = settings.viewDistance() + 1;
        world.loadArea(-radius, -radius, radius, radius);
        world.isDelayed = CHUNK_DELAY_MS > 0;
        return world;
    }

    /** Minestom can load a chunk twice if it is asked for just as it arrives, losing edits to the first copy. */
    @Override
    protected CompletableFuture<Chunk> retrieveChunk(int chunkX, int chunkZ) {
        return retrievals.computeIfAbsent(CoordConversion.chunkIndex(chunkX, chunkZ), _ -> isDelayed
                ? nextTurn().thenCompose(_ -> super.retrieveChunk(chunkX, chunkZ))
                : super.retrieveChunk(chunkX, chunkZ));
    }

    /** Chunks queue in the order in which they were asked for, as for a server's only generator thread. */
    private synchronized CompletableFuture<Void> nextTurn() {
        lastTurn = lastTurn.thenRunAsync(
                () -> {}, CompletableFuture.delayedExecutor(CHUNK_DELAY_MS, TimeUnit.MILLISECONDS));
        return lastTurn;
    }

    /** Loads the chunks, bounds included, and keeps them simulating. Returns how many were not forced before. */
    public int forceLoad(int west, int north, int east, int south) {
        loadArea(west, north, east, south);
        int before = forcedChunks.size();
        for (int x = west; x <= east; x++) {
            for (int z = north; z <= south; z++) forcedChunks.add(CoordConversion.chunkIndex(x, z));
        }
        return forcedChunks.size() - before;
    }

    public boolean simulates(int chunkX, int chunkZ) {
        if (forcedChunks.contains(CoordConversion.chunkIndex(chunkX, chunkZ))) return true;
        for (Player player : getPlayers()) {
            Pos at = player.getPosition();
            if (Math.max(Math.abs(at.chunkX() - chunkX), Math.abs(at.chunkZ() - chunkZ)) <= simulationDistance) {
                return true;
            }
        }
        return false;
    }

    /** Writes a missing chunk straight to disk. It is never loaded, so memory does not grow with the area. */
    public void pregenerate(int chunkX, int chunkZ) {
        if (retrievals.containsKey(CoordConversion.chunkIndex(chunkX, chunkZ))) return;
        if (storage.read(this, chunkX, chunkZ) == null) storage.saveChunk(createChunk(chunkX, chunkZ));
    }

    public void save() {
        saveChunksToStorage().join();
    }

    public WorkstationIndex workstations() {
        return workstations;
    }

    public Pos spawn() {
        return spawn;
    }

    private void loadArea(int west, int north, int east, int south) {
        List<CompletableFuture<Chunk>> loads = new ArrayList<>();
        for (int x = west; x <= east; x++) {
            for (int z = north; z <= south; z++) loads.add(loadChunk(x, z));
        }
        loads.forEach(CompletableFuture::join);
    }
}
