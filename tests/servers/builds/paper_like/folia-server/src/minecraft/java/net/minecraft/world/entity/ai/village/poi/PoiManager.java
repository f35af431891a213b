package net.minecraft.world.entity.ai.village.poi;

import ca.spottedleaf.moonrise.common.util.CoordinateUtils;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.minecraft.core.BlockPos;

interface Storage {
    void setDirty(long sectionPos);
}

public class PoiManager implements Storage {
    public enum Occupancy { HAS_SPACE }

    public final Map<BlockPos, PoiType> free = new HashMap<>();
    public final Set<Long> dirty = new HashSet<>();
    public long columnsRead;

    /** Null for a POI that is taken or gone. */
    public void set(BlockPos at, PoiType type) {
        free.compute(at, (key, old) -> type);
        this.setDirty(CoordinateUtils.pack(at.getX() >> 4, at.getZ() >> 4));
    }

    @Override
    public void setDirty(final long sectionPos) { // the real line ends in a comment too
        dirty.add(sectionPos);
    }
}
