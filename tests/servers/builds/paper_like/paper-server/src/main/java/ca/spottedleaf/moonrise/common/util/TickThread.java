package ca.spottedleaf.moonrise.common.util;

import io.papermc.paper.threadedregions.ThreadedRegionizer;
import io.papermc.paper.threadedregions.TickRegionScheduler;
import net.minecraft.server.level.ServerLevel;
import net.minecraft.world.level.Level;

public class TickThread extends Thread {
    public TickThread(Runnable task) {
        super(task);
    }

    public static boolean isTickThreadFor(final Level world, final int chunkX, final int chunkZ) {
        final ThreadedRegionizer.ThreadedRegion region = TickRegionScheduler.getCurrentRegion();
        if (region == null) return false;
        return ((ServerLevel) world).regioniser.getRegionAtUnsynchronised(chunkX, chunkZ) == region;
    }
}
