package io.papermc.paper.threadedregions;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

public final class ThreadedRegionizer {
    public static final class ThreadedRegion {}

    public final int sectionChunkShift = 2;
    public final Map<List<Integer>, ThreadedRegion> owners = new HashMap<>();
    public long lookups;

    public ThreadedRegion getRegionAtUnsynchronised(int chunkX, int chunkZ) {
        lookups++;
        return owners.get(List.of(chunkX >> sectionChunkShift, chunkZ >> sectionChunkShift));
    }
}
