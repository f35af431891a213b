package tickbench.host;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;
import net.minestom.server.ServerFlag;
import net.minestom.server.ServerProcess;
import net.minestom.server.thread.TickSchedulerThread;
import net.minestom.server.timer.TaskSchedule;
import tickbench.host.commands.CommandQueue;
import tickbench.host.plugins.Plugins;

/** Starts a Minestom server that looks like a vanilla one from its folder and its console. */
public final class Main {
    private static final String GENERATOR_THREADS = "tickbench.generator-threads";

    private Main() {}

    public static void main(String[] arguments) {
        start(false);
    }

    static void start(boolean withPlugins) {
        long started = System.nanoTime();
        Log.captureLibraryWarnings();
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> Shutdown.crash(error));
        Settings settings = readSettings();
        int generatorThreads = readGeneratorThreads();
        Slowdown slowdown = orRefuse(Slowdown::read);
        BetweenTicks betweenTicks = orRefuse(BetweenTicks::read);
        setMinestomFlags(settings);

        Log.info("Starting minecraft server version " + MinecraftServer.VERSION_NAME);
        MinecraftServer.init(new Auth.Offline());
        Shutdown.watchMinestom();
        MinecraftServer.setCompressionThreshold(Math.max(0, settings.compressionThreshold()));
        Log.info("Using " + ServerFlag.DISPATCHER_THREADS + " tick threads");
        Log.info("Using " + generatorThreads + " generator threads");

        Log.info("Preparing level \"" + settings.levelName() + "\"");
        Game game = new Game(settings, generatorThreads, slowdown);
        CommandQueue commands = new CommandQueue(game);
        commands.listenToPlayers();
        Plugins plugins = new Plugins();
        if (withPlugins) plugins.load(game);
        // Scheduled tasks run first in a tick, while the tick workers are parked.
        MinecraftServer.getSchedulerManager().submitTask(() -> {
            slowdown.beginTick();
            commands.runPending();
            plugins.tick(game);
            game.prepareTick();
            return TaskSchedule.nextTick();
        });

        InetSocketAddress address = settings.address();
        Log.info("Starting Minecraft server on " + address.getHostString() + ":" + address.getPort());
        ServerProcess process = MinecraftServer.process();
        process.start(address);
        process.dispatcher().start();
        new TickSchedulerThread(game.sprint().within(process, betweenTicks::runAllTasks)).start();
        double seconds = (System.nanoTime() - started) / 1e9;
        Log.info(String.format(Locale.ROOT, "Done (%.3fs)! For help, type \"help\"", seconds));
        commands.readConsole();
    }

    private static Settings readSettings() {
        try {
            return Settings.read(Path.of("server.properties"));
        } catch (IOException | IllegalArgumentException problem) {
            throw refuseToStart("server.properties: " + problem.getMessage());
        }
    }

    private static int readGeneratorThreads() {
        String chosen = System.getProperty(GENERATOR_THREADS);
        if (chosen == null) return Runtime.getRuntime().availableProcessors();
        if (chosen.matches("[1-9]\\d{0,3}")) return Integer.parseInt(chosen);
        throw refuseToStart(GENERATOR_THREADS + " must be from 1 to 9999, but is '" + chosen + "'");
    }

    private static <T> T orRefuse(Supplier<T> setting) {
        try {
            return setting.get();
        } catch (IllegalArgumentException problem) {
            throw refuseToStart(problem.getMessage());
        }
    }

    private static AssertionError refuseToStart(String reason) {
        Log.error("Failed to start the minecraft server: " + reason);
        System.exit(1);
        return new AssertionError(reason);
    }

    /** Minestom reads its flags once, so this must run before any of its classes is used. */
    private static void setMinestomFlags(Settings settings) {
        // Minestom sends one ring beyond the view distance; block changes must reach that ring too.
        setDefault("minestom.chunk-view-distance", settings.viewDistance() + 1);
        setDefault("minestom.entity-view-distance", Math.min(5, settings.viewDistance()));
        // An overloaded server is a result to measure, so it must keep its players.
        setDefault("minestom.keep-alive-kick", 600_000);
        setDefault("minestom.packet-per-tick", 65_536);
        setDefault("minestom.packet-queue-size", 65_536);
        setDefault("minestom.shutdown-on-signal", false);
    }

    private static void setDefault(String flag, Object value) {
        System.getProperties().putIfAbsent(flag, value.toString());
    }
}
