import java.nio.file.Files;
import java.nio.file.Path;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerMoveEvent;
import net.minestom.server.event.player.PlayerPacketOutEvent;
import net.minestom.server.timer.TaskSchedule;

/** A Java agent that makes the real Minestom host misbehave: -javaagent:JAR=FAULT[,FILE]. */
public final class Saboteur {
    private static int ticksWithMobs;

    public static void premain(String options) {
        String[] parts = options.split(",", 2);
        String fault = parts[0];
        // With a file, the fault lasts while the file does, and no setting changes.
        if (parts.length > 1 && !Files.exists(Path.of(parts[1]))) return;
        switch (fault) {
            case "never-ready" -> sleep(Long.MAX_VALUE);
            case "exit-at-start" -> Runtime.getRuntime().halt(0);
            case "never-stop" ->
                Runtime.getRuntime().addShutdownHook(new Thread(() -> sleep(Long.MAX_VALUE)));
            default -> Thread.ofPlatform().daemon().start(() -> joinTheTick(fault));
        }
    }

    private static void joinTheTick(String fault) {
        // Touching Minestom earlier would fix its flags before the host has set them.
        while (Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("Ms-TickScheduler"))) sleep(100);
        if (fault.equals("hold")) {
            MinecraftServer.getGlobalEventHandler()
                    .addListener(PlayerMoveEvent.class, event -> event.setCancelled(true));
        }
        MinecraftServer.getSchedulerManager()
                .scheduleTask(() -> tick(fault), TaskSchedule.tick(1), TaskSchedule.tick(1));
    }

    private static void tick(String fault) {
        var mobs = MinecraftServer.getInstanceManager().getInstances().stream()
                .flatMap(instance -> instance.getEntities().stream())
                .filter(entity -> entity.getEntityType() == EntityType.VILLAGER)
                .toList();
        if (mobs.isEmpty()) return;
        if (fault.equals("slow")) sleep(4000);
        if (++ticksWithMobs != 15) return;
        switch (fault) {
            case "exit-zero" -> Runtime.getRuntime().halt(0);
            case "throw" ->
                MinecraftServer.getExceptionManager().handleException(new Error("sabotage"));
            case "hang" -> sleep(Long.MAX_VALUE);
            case "lose-mobs" -> mobs.stream().limit(mobs.size() / 2).forEach(Entity::remove);
            case "mute" -> {
                MinecraftServer.getGlobalEventHandler().addListener(
                        PlayerPacketOutEvent.class,
                        event -> event.setCancelled(!mayHear(event.getPlayer())));
                // What goes to all of an entity's viewers passes no event.
                mobs.getFirst().getInstance().getEntities()
                        .forEach(entity -> entity.updateViewableRule(Saboteur::mayHear));
            }
            default -> {}
        }
    }

    private static boolean mayHear(Player player) {
        return !player.getUsername().equals("g0b1");
    }

    private static void sleep(long milliseconds) {
        try {
            Thread.sleep(milliseconds);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }
}
