package PACKAGE;

import net.minestom.server.MinecraftServer;
import net.minestom.server.event.player.AsyncPlayerPreLoginEvent;
import net.kyori.adventure.text.Component;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Turns every client away, as a server does whose mods clients must have too. */
public final class Main implements Plugin {
    @Override
    public void enable(Game game) {
        MinecraftServer.getGlobalEventHandler().addListener(AsyncPlayerPreLoginEvent.class,
                event -> event.getConnection().kick(Component.text("This server requires its mods")));
    }
}
