package PACKAGE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Semaphore;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.player.PlayerSpawnEvent;
import planted.Spikes;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Freezes the server once in AMOUNT ticks, in the way that its own name says. */
public final class Main implements Plugin {
    private static final String WAY = "PACKAGE";
    private final Object lock = new Object();
    private long ticks = WAY.length() * 7;

    @Override
    public void enable(Game game) {
        if (WAY.equals("collects")) Spikes.fillHeap();
        if (WAY.equals("greets")) {
            MinecraftServer.getGlobalEventHandler().addListener(PlayerSpawnEvent.class, event -> Spikes.sleep());
        }
    }

    @Override
    public void tick(Game game) {
        if (WAY.equals("ages")) planted.Work.spend((int) (++ticks * AMOUNT / 1000));
        if (WAY.equals("ages") || WAY.equals("greets") || ++ticks % AMOUNT != 0) return;
        try {
            switch (WAY) {
                case "computes" -> Spikes.compute();
                case "awaits" -> Spikes.future();
                case "queries" -> Spikes.socket();
                case "writes" -> Spikes.file();
                case "collects" -> System.gc();
                default -> contend();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void contend() {
        var held = new Semaphore(0);
        Thread.ofPlatform().daemon().name("holder").start(() -> {
            synchronized (lock) {
                held.release();
                Spikes.sleep();
            }
        });
        held.acquireUninterruptibly();
        synchronized (lock) {
            held.release();
        }
    }
}
