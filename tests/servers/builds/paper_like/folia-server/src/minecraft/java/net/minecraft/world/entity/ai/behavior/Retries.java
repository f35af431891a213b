package net.minecraft.world.entity.ai.behavior;

import java.util.HashMap;
import java.util.Set;
import net.minecraft.core.BlockPos;

final class Retries extends HashMap<BlockPos, Long> {
    Set<Entry<BlockPos, Long>> long2ObjectEntrySet() {
        return entrySet();
    }
}
