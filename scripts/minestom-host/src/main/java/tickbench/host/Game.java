package tickbench.host;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.server.ServerTickMonitorEvent;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.Difficulty;
import net.minestom.server.world.DimensionType;
import tickbench.host.chunky.Chunky;
import tickbench.host.mobs.Mobs;
import tickbench.host.players.Players;
import tickbench.host.world.World;

/** The state that commands act on. It changes only on the tick scheduler thread. */
public final class Game {
    private final GameRules rules = new GameRules();
    private final TickTimes tickTimes = new TickTimes();
    private final Sprint sprint = new Sprint();
    private final Map<RegistryKey<DimensionType>, Level> levels = new LinkedHashMap<>();
    private final Settings settings;
    private final Level overworld;
    private final Players players;
    private final Chunky chunky;

    Game(Settings settings, int generatorThreads, Slowdown slowdown) {
        MinecraftServer.setDifficulty(Difficulty.valueOf(settings.difficulty().toUpperCase(Locale.ROOT)));
        this.settings = settings;
        overworld = level(DimensionType.OVERWORLD);
        players = new Players(world(), settings);
        chunky = new Chunky(world(), generatorThreads);
        if (settings.offersJmx()) tickTimes.offerOverJmx();
        // This event is the last thing that happens within a tick.
        MinecraftServer.getGlobalEventHandler().addListener(
                ServerTickMonitorEvent.class,
                event -> tickTimes.add(slowdown.stretch(event.getTickMonitor().getTickTime())));
    }

    void prepareTick() {
        players.landBlows();
        levels.values().forEach(Level::prepareTick);
    }

    /** The Nether and the End are opened when a command first names them. */
    public Level level(RegistryKey<DimensionType> dimension) {
        return levels.computeIfAbsent(
                dimension, _ -> new Level(World.open(settings, dimension), rules, settings.seed()));
    }

    public Collection<Level> levels() {
        return levels.values();
    }

    public GameRules rules() {
        return rules;
    }

    public TickTimes tickTimes() {
        return tickTimes;
    }

    public Sprint sprint() {
        return sprint;
    }

    public World world() {
        return overworld.world();
    }

    public Mobs mobs() {
        return overworld.mobs();
    }

    public Players players() {
        return players;
    }

    public Chunky chunky() {
        return chunky;
    }
}
