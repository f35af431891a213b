package PACKAGE;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.player.PlayerSpawnEvent;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Keeps arrays of AMOUNT bytes, by its name: 50 a join, one a tick, or one a tick until it has 400. */
public final class Main implements Plugin {
    private static final String NAME = "PACKAGE";
    private static final List<byte[]> KEPT = new ArrayList<>();

    @Override
    public void enable(Game game) {
        if (!NAME.equals("joins")) return;
        MinecraftServer.getGlobalEventHandler().addListener(PlayerSpawnEvent.class, event -> {
            for (int part = 0; part < 50; part++) keep();
        });
    }

    @Override
    public void tick(Game game) {
        if (NAME.equals("ticks") || NAME.equals("cache") && KEPT.size() < 400) keep();
    }

    private static synchronized void keep() {
        byte[] data = new byte[AMOUNT];
        new Random(KEPT.size()).nextBytes(data);
        KEPT.add(data);
    }
}
