package tickbench.host.players;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.plain.PlainTextComponentSerializer;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.damage.EntityDamage;
import net.minestom.server.network.packet.client.ClientPacket;
import net.minestom.server.network.packet.client.play.ClientPlayerBlockPlacementPacket;
import net.minestom.server.network.player.ClientSettings;
import net.minestom.server.network.player.GameProfile;
import net.minestom.server.network.player.PlayerConnection;
import tickbench.host.text.Message;

/** A player who keeps to the server's view distance and remembers why they left. */
public final class HostPlayer extends Player {
    private static final int TICKS_SAFE_AFTER_A_BLOW = 10;
    // A planted latency of known size, which costs the tick nothing.
    private static final int BLOCK_DELAY_MS = Integer.getInteger("tickbench.block-delay", 0);

    private long safeUntil;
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

    public boolean isPrey() {
        return isOnline() && !isDead() && getGameMode() == GameMode.SURVIVAL;
    }

    /** All who see it are told, but it does no harm. */
    public void takeBlow(Entity attacker) {
        if (!isPrey() || getAliveTicks() < safeUntil) return;
        safeUntil = getAliveTicks() + TICKS_SAFE_AFTER_A_BLOW;
        damage(new EntityDamage(attacker, 0));
    }

    @Override
    public void addPacketToQueue(ClientPacket packet) {
        if (BLOCK_DELAY_MS > 0 && packet instanceof ClientPlayerBlockPlacementPacket) {
            CompletableFuture.delayedExecutor(BLOCK_DELAY_MS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> super.addPacketToQueue(packet));
        } else {
            super.addPacketToQueue(packet);
        }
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
