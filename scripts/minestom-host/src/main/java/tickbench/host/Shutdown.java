package tickbench.host;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.BindException;
import net.minestom.server.MinecraftServer;
import tickbench.host.text.Phrase;

/** The ways the process ends. All use System.exit, whose hooks write out a flight recording. */
public final class Shutdown {
    private Shutdown() {}

    public static void stop(Game game) {
        Log.info("Stopping server");
        game.players().save();
        game.players().online().forEach(player -> player.dismiss(Phrase.SERVER_CLOSED.with()));
        game.chunky().stop();
        Log.info("Saving worlds");
        game.world().save();
        System.exit(0);
    }

    /** Left alone, Minestom logs an exception and carries on, with a load that is no longer the one asked for. */
    static void watchMinestom() {
        MinecraftServer.getExceptionManager().setExceptionHandler(Shutdown::handle);
        // Minestom bypasses the handler for this one error, and stops as if all were well.
        MinecraftServer.getSchedulerManager().buildShutdownTask(() -> crash(new OutOfMemoryError()));
    }

    public static void crash(Throwable error) {
        try {
            StringWriter stack = new StringWriter();
            error.printStackTrace(new PrintWriter(stack));
            Log.error("Encountered an unexpected exception\n" + stack.toString().stripTrailing());
        } finally {
            System.exit(1);
        }
    }

    private static void handle(Throwable error) {
        if (error instanceof BindException) {
            Log.warn("**** FAILED TO BIND TO PORT!");
            Log.warn("The exception was: " + error);
            Log.warn("Perhaps a server is already running on that port?");
            System.exit(1);
        } else if (isBrokenConnection(error)) {
            Log.warn("A client's connection broke: " + error);
        } else {
            crash(error);
        }
    }

    /** A reader fails on whatever a client sends. A writer that fails other than by I/O is our fault. */
    private static boolean isBrokenConnection(Throwable error) {
        String thread = Thread.currentThread().getName();
        return thread.startsWith("Ms-Socket-Reader") && error instanceof Exception
                || thread.startsWith("Ms-Socket-Writer") && error instanceof IOException;
    }
}
