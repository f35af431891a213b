package tickbench.host.players;

import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.plain.PlainTextComponentSerializer;
import net.minestom.server.entity.Player;
import net.minestom.server.network.player.ClientSettings;
import net.minestom.server.network.player.GameProfile;
import net.minestom.server.network.player.PlayerConnection;
import tickbench.host.text.Message;

/** A player who keeps to the server's view distance and remembers why they left. */
public final class HostPlayer extends Player {
    private final int maxViewDistance;
    private volatile String leaveReason = "Disconnected";

    HostPlayer(PlayerConnection connection, GameProfile profile, int maxViewDistance) {
        super(connection, profile);
        this.maxViewDistance = maxViewDistance;
    }

    public void dismiss(Message reason) {
        leaveReason = reason.toString();
        super.kick(reason.component());
    }

    @Override
    public void kick(Component reason) {
        leaveReason = PlainTextComponentSerializer.plainText().serialize(reason);
        super.kick(reason);
    }

    /** When a client widens its view during play, Minestom loads all it asks for, past the server's limit. */
    @Override
    public void refreshSettings(ClientSettings asked) {
        super.refreshSettings(new ClientSettings(
                asked.locale(),
                (byte) Math.min(asked.viewDistance(), maxViewDistance),
                asked.chatMessageType(),
                asked.chatColors(),
                asked.displayedSkinParts(),
                asked.mainHand(),
                asked.enableTextFiltering(),
                asked.allowServerListings(),
                asked.particleSetting()));
    }

    String leaveReason() {
        return leaveReason;
    }
}
