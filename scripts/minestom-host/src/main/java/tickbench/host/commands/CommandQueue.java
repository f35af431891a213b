package tickbench.host.commands;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.Instance;
import net.minestom.server.listener.manager.PacketListenerManager;
import net.minestom.server.network.packet.client.play.ClientCommandChatPacket;
import net.minestom.server.network.packet.client.play.ClientSignedCommandChatPacket;
import tickbench.host.Game;
import tickbench.host.players.HostPlayer;
import tickbench.host.text.Phrase;

/** Collects commands from the console and from players, and runs them in order inside a tick. */
public final class CommandQueue {
    /** The player is null for the console. */
    private record Request(HostPlayer player, String line) {}

    private final Game game;
    private final BlockingQueue<Request> pending = new LinkedBlockingQueue<>();

    public CommandQueue(Game game) {
        this.game = game;
    }

    public void listenToPlayers() {
        PacketListenerManager listeners = MinecraftServer.getPacketListenerManager();
        listeners.setPlayListener(ClientCommandChatPacket.class,
                (packet, player) -> pending.add(new Request((HostPlayer) player, packet.message())));
        listeners.setPlayListener(ClientSignedCommandChatPacket.class,
                (packet, player) -> pending.add(new Request((HostPlayer) player, packet.message())));
    }

    /** Returns at the end of input, which leaves the server running. */
    public void readConsole() {
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines()
                .map(line -> line.strip().replaceFirst("^/", ""))
                .filter(line -> !line.isEmpty())
                .forEach(line -> pending.add(new Request(null, line)));
    }

    public void runPending() {
        List<Request> batch = new ArrayList<>();
        pending.drainTo(batch);
        batch.forEach(this::run);
    }

    private void run(Request request) {
        HostPlayer player = request.player();
        if (player != null && !player.isOnline()) return;
        Vec position = player == null ? game.world().spawn().asBlockVec().asVec() : player.getPosition().asVec();
        Instance world = player == null ? game.world() : player.getInstance();
        Source source = new Source(game, player, game.level(world.getDimensionType()), position);
        Arguments arguments = new Arguments(request.line());
        try {
            // Vanilla hides a command from those who may not use it.
            if (player != null && !game.players().isOperator(player)) {
                throw arguments.error(Phrase.UNKNOWN_COMMAND.with());
            }
            Commands.parse(arguments).run(source);
        } catch (Refusal refusal) {
            source.refuse(refusal);
        }
    }
}
