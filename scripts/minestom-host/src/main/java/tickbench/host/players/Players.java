package tickbench.host.players;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.event.entity.EntityAttackEvent;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.AsyncPlayerPreLoginEvent;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.event.player.PlayerDeathEvent;
import net.minestom.server.event.player.PlayerDisconnectEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.network.player.GameProfile;
import tickbench.host.Log;
import tickbench.host.Settings;
import tickbench.host.text.Message;
import tickbench.host.text.Phrase;
import tickbench.host.world.World;

/** Who may join, who is here, and who is an operator. */
public final class Players {
    private static final int OPERATOR_LEVEL = 4;
    private static final double REACH = 6;

    private final World world;
    private final Settings settings;
    private final Places places;
    private final Set<String> operators = ConcurrentHashMap.newKeySet();
    private final Queue<EntityAttackEvent> blows = new ConcurrentLinkedQueue<>();
    private final Map<UUID, Instance> lastWorlds = new ConcurrentHashMap<>();
    // Counts those still logging in too, so that a burst of joins cannot overfill the server.
    private final Map<UUID, HostPlayer> seats = new HashMap<>();

    public Players(World world, Settings settings) {
        this.world = world;
        this.settings = settings;
        places = new Places(Path.of(settings.levelName()));
        MinecraftServer.getConnectionManager().setPlayerProvider(
                (connection, profile) -> new HostPlayer(connection, profile, settings.viewDistance()));
        MinecraftServer.getGlobalEventHandler()
                .addListener(AsyncPlayerPreLoginEvent.class, Players::assignOfflineId)
                .addListener(AsyncPlayerConfigurationEvent.class, this::admit)
                .addListener(PlayerSpawnEvent.class, this::announceJoin)
                .addListener(PlayerDisconnectEvent.class, this::announceLeave)
                .addListener(EntityAttackEvent.class, blows::add)
                .addListener(PlayerChatEvent.class, Players::logChat)
                .addListener(PlayerDeathEvent.class, Players::announceDeath);
    }

    public List<HostPlayer> online() {
        return MinecraftServer.getInstanceManager().getInstances().stream()
                .flatMap(each -> each.getPlayers().stream())
                .filter(Player::isOnline)
                .map(HostPlayer.class::cast)
                .sorted(Comparator.comparingInt(Player::getEntityId))
                .toList();
    }

    public boolean isOperator(Player player) {
        return operators.contains(player.getUsername().toLowerCase(Locale.ROOT));
    }

    /** Returns false if they already were one. The player need not be online. */
    public boolean makeOperator(String name) {
        Player player = MinecraftServer.getConnectionManager().getOnlinePlayerByUsername(name);
        if (player != null) player.setPermissionLevel(OPERATOR_LEVEL);
        return operators.add(name.toLowerCase(Locale.ROOT));
    }

    public void save() {
        world.getPlayers().forEach(places::note); // with those who are just leaving
        places.save();
    }

    public void broadcast(Message message) {
        Log.info(message.toString());
        MinecraftServer.getInstanceManager().getInstances().forEach(each -> each.sendMessage(message.component()));
    }

    /** Between ticks, since the two players may be on different workers. */
    public void landBlows() {
        for (EntityAttackEvent blow; (blow = blows.poll()) != null; ) {
            if (blow.getTarget() instanceof HostPlayer target && target.getDistance(blow.getEntity()) <= REACH) {
                target.takeBlow(blow.getEntity());
            }
        }
    }

    private static void logChat(PlayerChatEvent event) {
        Log.info("<" + event.getPlayer().getUsername() + "> " + event.getRawMessage());
    }

    private static void assignOfflineId(AsyncPlayerPreLoginEvent event) {
        String name = event.getGameProfile().name();
        UUID id = UUID.nameUUIDFromBytes(("OfflinePlayer:" + name).getBytes(StandardCharsets.UTF_8));
        event.setGameProfile(new GameProfile(id, name));
    }

    private void admit(AsyncPlayerConfigurationEvent event) {
        HostPlayer player = (HostPlayer) event.getPlayer();
        if (!takeSeat(player)) {
            player.dismiss(Phrase.SERVER_FULL.with());
            return;
        }
        // An earlier login under this name leaves the world on its next tick, and ids must be unique.
        Instance home = lastWorlds.getOrDefault(player.getUuid(), world);
        while (player.isOnline() && home.getEntityByUuid(player.getUuid()) != null) {
            LockSupport.parkNanos(10_000_000);
        }
        event.setSpawningInstance(home);
        player.setRespawnPoint(places.of(player, world.spawn())); // where Minestom first puts them
        player.setGameMode(GameMode.valueOf(settings.gameMode().toUpperCase(Locale.ROOT)));
    }

    private synchronized boolean takeSeat(HostPlayer player) {
        seats.values().removeIf(seated -> !seated.isOnline());
        HostPlayer earlier = seats.remove(player.getUuid());
        if (earlier != null) earlier.dismiss(Phrase.DUPLICATE_LOGIN.with());
        if (seats.size() >= settings.maxPlayers()) return false;
        seats.put(player.getUuid(), player);
        return true;
    }

    private void announceJoin(PlayerSpawnEvent event) {
        Player player = event.getPlayer();
        lastWorlds.put(player.getUuid(), event.getInstance());
        if (!event.isFirstSpawn()) return;
        player.setRespawnPoint(world.spawn());
        if (isOperator(player)) player.setPermissionLevel(OPERATOR_LEVEL);
        Pos at = player.getPosition();
        Log.info("%s[%s] logged in with entity id %s at (%s, %s, %s)".formatted(
                player.getUsername(), player.getPlayerConnection().getRemoteAddress(),
                player.getEntityId(), at.x(), at.y(), at.z()));
        broadcast(Phrase.JOINED.with(player.getUsername()));
    }

    private void announceLeave(PlayerDisconnectEvent event) {
        HostPlayer player = (HostPlayer) event.getPlayer();
        Log.info(player.getUsername() + " lost connection: " + player.leaveReason());
        if (player.getInstance() == null) return;
        places.note(player);
        broadcast(Phrase.LEFT.with(player.getUsername()));
    }

    /** Nothing harms a player here, so the cause is always the kill command. */
    private static void announceDeath(PlayerDeathEvent event) {
        Message message = Phrase.PLAYER_KILLED.with(event.getPlayer().getUsername());
        Log.info(message.toString());
        event.setDeathText(message.component());
        event.setChatMessage(message.component());
    }
}
