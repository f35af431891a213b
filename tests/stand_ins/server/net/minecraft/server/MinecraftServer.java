package net.minecraft.server;

import java.util.function.BooleanSupplier;

/**
 * Carries the names that a flight recording traces on a real server. The game handles players' packets at the start
 * of a tick. Paper handles them while it waits for the next (Paper's `MinecraftServer.java.patch`, `pollTask`).
 */
public class MinecraftServer {
    private static final long WORLD_NANOS = 1_500_000;
    private static final long PACKET_NANOS = 500_000;
    private static volatile long checksum;

    private boolean hasPackets;

    /** One turn of the loop, which costs the same whichever method handles the packets. */
    public void runOneTick(boolean handlesPacketsWhileWaiting) {
        hasPackets = !handlesPacketsWhileWaiting;
        processPacketsAndTick(false);
        hasPackets = handlesPacketsWhileWaiting;
        pollTask();
    }

    protected void processPacketsAndTick(boolean isSprinting) {
        if (hasPackets) processPackets();
        hasPackets = false;
        tickServer(() -> !isSprinting);
    }

    protected boolean pollTask() {
        if (!hasPackets) return false;
        hasPackets = false;
        processPackets();
        return true;
    }

    public void tickServer(BooleanSupplier hasTimeLeft) {
        tickChildren();
        pollTask(); // A tick that waits for a chunk runs tasks meanwhile.
    }

    /** Folia's form, called once for each region. */
    public void tickServer(long startTime, long scheduledEnd, long targetBuffer, Object region) {
        tickChildren();
    }

    public void tickChildren() {
        spin(WORLD_NANOS);
    }

    public static void processPackets() {
        spin(PACKET_NANOS);
    }

    private static void spin(long nanos) {
        long state = System.nanoTime();
        for (long end = state + nanos; System.nanoTime() < end; ) {
            for (int step = 0; step < 1000; step++) state = state * 31 + (state >>> 7);
        }
        checksum = state;
    }
}
