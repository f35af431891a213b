package standin;

import java.io.IOException;
import java.util.Locale;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;

/** Stands between the console and the host: answers some commands itself, and rewrites the log. */
final class Disguise {
    private static final Pattern HOST_LINE = Pattern.compile("\\[[\\d:]+\\] \\[[^\\]]+/(\\w+)\\]: (.*)");
    // The host refuses this word in its turn, which keeps our replies in order with its own.
    private static final String TURN = "standin";

    private final long started = System.nanoTime();
    private final HostStreams streams = new HostStreams();
    private final Queue<Runnable> replies = new ConcurrentLinkedQueue<>();
    private final Properties properties;
    private boolean holdsUnknownCommand;
    private volatile boolean isSaving;
    private Ticker ticker;

    Disguise(Properties properties) throws IOException {
        this.properties = properties;
    }

    void runHost() throws ReflectiveOperationException {
        streams.divert(this::relay, this::finishSaving);
        tickbench.host.Main.main(new String[] {"--nogui"});
    }

    private void relay(String line) {
        Matcher parts = HOST_LINE.matcher(line);
        if (!parts.matches()) {
            Log.out.println(line);
            return;
        }
        String message = parts.group(2);
        if (message.equals(Commands.UNKNOWN)) {
            holdsUnknownCommand = true;
        } else if (message.equals(TURN + Commands.HERE)) {
            holdsUnknownCommand = false;
            replies.remove().run();
        } else if (message.matches("Using \\d+ \\w+ threads")) {
            // No real server prints the host's thread counts.
            if (message.contains("tick")) Banner.printThreads();
        } else if (message.equals("Stopping server")) {
            Log.info(message);
            if (Flavour.CURRENT.hasPlugins()) Plugins.disable();
            isSaving = true;
        } else if (message.startsWith("Done (")) {
            becomeReady();
            Log.info(System.getProperty("standin.ready", message));
        } else {
            if (holdsUnknownCommand && message.endsWith(Commands.HERE)) {
                holdsUnknownCommand = false;
                Log.info(Commands.UNKNOWN);
            }
            Log.print(parts.group(1), message);
        }
    }

    /** Minestom reads its flags once, so none of its classes may be used until the host is up. */
    private void becomeReady() {
        if (Flavour.CURRENT.hasPlugins()) SettingsFiles.printWorldSettings(properties);
        if (Flavour.CURRENT.isPaperFamily()) {
            Log.info(String.format(Locale.ROOT, "Done preparing level \"%s\" (%.3fs)",
                    properties.getProperty("level-name"), (System.nanoTime() - started) / 1e9));
        }
        if (Flavour.CURRENT.hasPlugins()) Plugins.enable();
        if (Flavour.CURRENT.isPaperFamily()) Banner.printSaved(properties.getProperty("level-name"));
        ticker = new Ticker();
        ticker.start();
        Commands commands = new Commands(new Reports(ticker, properties), new Rules(properties.getProperty("difficulty")));
        commands.watchPlayers();
        Thread.ofPlatform().daemon().name("Server console handler").start(
                () -> streams.console.lines().forEach(line -> dispatch(commands, line)));
    }

    private void dispatch(Commands commands, String line) {
        Command command = Command.of(line.strip().replaceFirst("^/", ""));
        Runnable reply = commands.ownReply(command);
        if (command.forTheHost().equals("stop") && AddOn.hasStrayThread && !Flavour.CURRENT.hasPlugins()) {
            streams.send("save-all");
            reply = this::stopWithoutExit;
        }
        if (reply != null) replies.add(reply);
        streams.send(reply == null ? command.forTheHost() : TURN);
    }

    /**
     * The game only lets its threads end, so a stray one keeps the JVM alive. Bukkit's family calls `System.exit`
     * (`onServerExit` in Paper's `DedicatedServer.java.patch`).
     */
    private void stopWithoutExit() {
        ticker.isStopped = true;
        Log.info("Stopping server");
        MinecraftServer.getConnectionManager().getOnlinePlayers()
                .forEach(player -> player.kick(Component.translatable("multiplayer.disconnect.server_shutdown")));
        Log.info("Saving worlds");
        Banner.printSaved(properties.getProperty("level-name"));
    }

    /** The host ends as soon as it has saved, without a word. */
    private void finishSaving() {
        if (isSaving) Banner.printSaved(properties.getProperty("level-name"));
    }
}
