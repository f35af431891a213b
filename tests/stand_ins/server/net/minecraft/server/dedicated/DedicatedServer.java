package net.minecraft.server.dedicated;

import java.util.function.BooleanSupplier;
import net.minecraft.server.MinecraftServer;

/** Overrides as the real class does, so that a filter without a class name counts each tick twice. */
public final class DedicatedServer extends MinecraftServer {
    @Override
    public void tickServer(BooleanSupplier hasTimeLeft) {
        super.tickServer(hasTimeLeft);
    }

    @Override
    public void tickServer(long startTime, long scheduledEnd, long targetBuffer, Object region) {
        super.tickServer(startTime, scheduledEnd, targetBuffer, region);
    }
}
