package io.papermc.paper.threadedregions;

import java.util.function.BooleanSupplier;
import net.minecraft.server.MinecraftServer;

/** Carries the name under which Folia works for a region between its ticks. */
public final class TickRegions {
    private TickRegions() {}

    public static final class ConcreteRegionTickHandle {
        public boolean runRegionTasks(BooleanSupplier canContinue) {
            MinecraftServer.processPackets();
            return canContinue.getAsBoolean();
        }
    }
}
