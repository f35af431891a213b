package standin;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/**
 * Makes a real server's checks in their real order, then starts the Minestom host in disguise. The order is that of
 * the game's `server/Main.java`, and of Paper's and NeoForge's `Main.java.patch`. A refusal ends with status 0, as it
 * does there.
 */
public final class Main {
    private static final Path EULA = Path.of("eula.txt");
    private static final Flavour FLAVOUR = Flavour.CURRENT;

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        if (Installer.isThisJar()) {
            Installer.run(List.of(arguments));
            return;
        }
        FirstStart.fetchWhatIsMissing();
        if ("".equals(System.getProperty("bundlerMainClass"))) return;
        if (FLAVOUR.isPaperFamily() && Boolean.getBoolean("paperclip.patchonly")) return;
        if (FLAVOUR.hasMods()) Mods.resolve();
        if (!acceptsArguments(arguments) || !acceptsFolder() || !acceptsJava()) return;
        try {
            startGame(List.of(arguments).contains("--initSettings"));
        } catch (IOException | RuntimeException problem) {
            Log.print("ERROR", "Failed to start the minecraft server\n" + stackOf(problem));
        }
    }

    private static void startGame(boolean onlySettings) throws IOException, ReflectiveOperationException {
        if (FLAVOUR.isForgeFamily() && !acceptsEula(hasAgreed())) return;
        if (FLAVOUR.isPaperFamily()) Plugins.discover();
        if (FLAVOUR.hasMods() && !(FLAVOUR.isForgeFamily() && onlySettings)) Mods.initialize();
        Properties properties = ServerProperties.complete();
        boolean hasAgreed = hasAgreed();
        if (onlySettings) {
            if (FLAVOUR.hasPlugins()) SettingsFiles.completeBukkits();
            Log.info("Initialized '" + ServerProperties.FILE.toAbsolutePath() + "' and '" + EULA.toAbsolutePath() + "'");
            return;
        }
        if (!acceptsEula(hasAgreed) || !hasGraphicsLibraries()) return;
        ServerProperties.checkGenerator(properties);
        if (FLAVOUR.hasPlugins()) {
            try {
                SettingsFiles.completeAll(properties);
            } catch (IOException | RuntimeException problem) {
                // These files are read on the server's thread, in `DedicatedServer.initServer`.
                Log.print("ERROR", "Encountered an unexpected exception\n" + stackOf(problem));
                Log.info("Stopping server");
                return;
            }
            if (!FLAVOUR.isPaperFamily()) Plugins.discover();
        }
        new Disguise(properties).runHost();
    }

    private static boolean acceptsArguments(String[] arguments) {
        for (String argument : arguments) {
            if (argument.matches("(--)?nogui|--initSettings")) continue;
            if (argument.equals("--nojline") && FLAVOUR.hasPlugins()) continue;
            String reason = argument.replaceFirst("^-+", "") + " is not a recognized option";
            if (FLAVOUR.hasPlugins()) {
                System.err.println("SEVERE: " + reason);
            } else {
                Log.print("ERROR", "Failed to start the minecraft server\njoptsimple.UnrecognizedOptionException: " + reason);
            }
            return false;
        }
        return true;
    }

    /** From `org/bukkit/craftbukkit/Main.java`, in Spigot and Paper alike. */
    private static boolean acceptsFolder() {
        String folder = Path.of("").toAbsolutePath().toString();
        if (!FLAVOUR.hasPlugins() || !folder.matches(".*[!+].*")) return true;
        System.err.println("Cannot run server in a directory with ! or + in the pathname. "
                + "Please rename the affected folders and try again.");
        return false;
    }

    /** From Paper's `org/bukkit/craftbukkit/Main.java`, which takes any hyphen for a pre-release. */
    private static boolean acceptsJava() {
        String version = System.getProperty("java.version");
        if (!FLAVOUR.isPaperFamily() || !version.contains("-")) return true;
        boolean isSkipped = Boolean.getBoolean("Paper.IgnoreJavaVersion");
        System.err.println("Unsupported Java detected (" + version + ")" + (isSkipped
                ? ", but the check was skipped. Proceed with caution! "
                : ". You are running an unsupported, non official, version. Only general availability versions of Java "
                        + "are supported. Please update your Java version. See "
                        + "https://docs.papermc.io/paper/faq#unsupported-java-detected-what-do-i-do for more information."));
        return isSkipped;
    }

    /** From Paper's `ServerEnvironment.java`. */
    private static boolean hasGraphicsLibraries() {
        try {
            if (FLAVOUR.isPaperFamily()) new java.awt.Color(0);
            return true;
        } catch (UnsatisfiedLinkError problem) {
            Log.print("ERROR", "You are using a headless JRE distribution.");
            Log.print("ERROR", problem.toString());
            return false;
        }
    }

    private static boolean hasAgreed() throws IOException {
        if (Files.notExists(EULA)) {
            Log.print("WARN", "Failed to load eula.txt");
            Files.writeString(EULA, "eula=false\n");
        }
        return Boolean.parseBoolean(ServerProperties.read(EULA).getProperty("eula"));
    }

    private static boolean acceptsEula(boolean hasAgreed) {
        if (!hasAgreed) Log.info("You need to agree to the EULA in order to run the server. Go to eula.txt for more info.");
        return hasAgreed;
    }

    static String stackOf(Throwable problem) {
        StringWriter stack = new StringWriter();
        problem.printStackTrace(new PrintWriter(stack));
        return stack.toString().stripTrailing();
    }
}
