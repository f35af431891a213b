package standin;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerPacketEvent;
import net.minestom.server.network.packet.client.play.ClientCommandChatPacket;
import net.minestom.server.network.packet.client.play.ClientSignedCommandChatPacket;

/** The commands that this flavour treats otherwise than the host does. */
final class Commands {
    static final String UNKNOWN = "Unknown or incomplete command. See below for error";
    static final String HERE = "<--[HERE]";
    private static final Set<String> NOT_IN_FOLIA = Set.of(
            "function", "tick", "save-all", "data", "datapack", "scoreboard", "tag", "team", "teammsg",
            "schedule", "spreadplayers", "clone", "item", "loot", "bossbar", "debug", "perf", "reload",
            "return", "spectate", "trigger", "test", "dialog", "waypoint");
    private static final Set<String> NEED_A_REGION = Set.of("fill", "setblock", "summon");
    private static final Pattern AREA_SELECTOR = Pattern.compile("@\\w\\[.*\\b(distance|dx|dy|dz) *=");
    /** Set while a player's rewritten command goes to the host, which shows it to our listener again. */
    private static final ThreadLocal<Boolean> IS_RESOLVED = ThreadLocal.withInitial(() -> false);

    private final Reports reports;
    private final Rules rules;

    Commands(Reports reports, Rules rules) {
        this.reports = reports;
        this.rules = rules;
    }

    /** Null for a console command that is the host's to run. */
    Runnable ownReply(Command command) {
        String line = command.prefix() + command.innermost();
        if (isLacking(command)) return say(UNKNOWN, line + HERE);
        String answer = answer(command, Rules.OVERWORLD);
        if (answer != null) return say(answer);
        boolean folia = Flavour.CURRENT == Flavour.FOLIA;
        if (folia && (NEED_A_REGION.contains(command.name()) || AREA_SELECTOR.matcher(line).find())) {
            return Commands::failOffRegion;
        }
        return switch (command.name()) {
            case "tps" -> folia ? health(line, command.words()) : reports::printTps;
            case "mspt" -> reports::printMspt;
            default -> null;
        };
    }

    void watchPlayers() {
        MinecraftServer.getGlobalEventHandler().addListener(PlayerPacketEvent.class, event -> {
            String line = switch (event.getPacket()) {
                case ClientCommandChatPacket packet -> packet.message();
                case ClientSignedCommandChatPacket packet -> packet.message();
                default -> null;
            };
            if (line != null && !IS_RESOLVED.get()) event.setCancelled(intercept(event.getPlayer(), line));
        });
    }

    private boolean intercept(Player player, String line) {
        Command command = Command.of(line);
        if (isLacking(command)) {
            player.sendMessage(Component.translatable("command.unknown.command"));
            player.sendMessage(Component.text(line).append(Component.translatable("command.context.here")));
            return true;
        }
        String answer = answer(command, player.getInstance().getDimensionType().key().value());
        if (answer != null) {
            player.sendMessage(Component.text(answer));
            return true;
        }
        if (command.forTheHost().equals(line)) return false;
        IS_RESOLVED.set(true);
        MinecraftServer.getPacketListenerManager()
                .processClientPacket(new ClientCommandChatPacket(command.forTheHost()), player.getPlayerConnection());
        IS_RESOLVED.set(false);
        return true;
    }

    private String answer(Command command, String sendersDimension) {
        if (command.plugin() == null) return rules.reply(command.dimensionOr(sendersDimension), command.words());
        return command.name().matches("tp|chunky") ? null : "[" + command.plugin() + "] Took /" + command.name();
    }

    private static boolean isLacking(Command command) {
        String name = command.name();
        return command.plugin() == null && switch (name) {
            case "tps" -> !Flavour.CURRENT.hasPlugins();
            case "mspt" -> !Flavour.CURRENT.isPaperFamily();
            case "chunky" -> !(Flavour.CURRENT.hasPlugins() ? Plugins.has(name) : Mods.has(name));
            default -> command.hasUnknownNamespace() || Flavour.CURRENT == Flavour.FOLIA && NOT_IN_FOLIA.contains(name);
        };
    }

    private Runnable health(String command, String[] words) {
        if (command.equals("tps region")) return say("Can't see the current region of the console");
        if (!command.matches("tps( server( \\d{1,9})?)?")) return say("Usage: /tps [server/region] [lowest regions]");
        return () -> reports.printHealth(words.length == 3 ? Integer.parseInt(words[2]) : 3);
    }

    private static void failOffRegion() {
        Log.print("ERROR", "ca.spottedleaf.moonrise.common.util.TickThread",
                "Thread failed main thread check: Cannot getEntities asynchronously\njava.lang.Throwable\n"
                        + "\tat ca.spottedleaf.moonrise.common.util.TickThread.ensureTickThread(TickThread.java)");
        Log.info("An unexpected error occurred trying to execute that command");
    }

    private static Runnable say(String... messages) {
        return () -> List.of(messages).forEach(Log::info);
    }
}
