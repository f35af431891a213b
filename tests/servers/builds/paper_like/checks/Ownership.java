import ca.spottedleaf.moonrise.common.util.TickThread;
import io.papermc.paper.threadedregions.ThreadedRegionizer.ThreadedRegion;
import io.papermc.paper.threadedregions.TickRegionScheduler;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.minecraft.server.level.ServerLevel;

/** Prints the answers of a tick thread and of a shutdown thread, while sections change hands between ticks. */
public final class Ownership {
    public static void main(String[] arguments) throws InterruptedException {
        for (Thread thread : List.of(
                TickRegionScheduler.newThread(() -> tick("ticking", TickRegionScheduler::setTickingRegion)),
                new TickThread(() -> tick("shutdown", region -> TickRegionScheduler.shuttingDown = region)))) {
            thread.start();
            thread.join();
        }
    }

    private static void tick(String name, Consumer<ThreadedRegion> hold) {
        Random random = new Random(1);
        List<ServerLevel> worlds = List.of(new ServerLevel(), new ServerLevel());
        List<ThreadedRegion> regions = List.of(new ThreadedRegion(), new ThreadedRegion());
        for (int tick = 0; tick < 500; tick++) {
            List<Integer> section = List.of(random.nextInt(-1, 1), random.nextInt(-1, 1));
            worlds.get(random.nextInt(2)).regioniser.owners.put(section, regions.get(random.nextInt(2)));
            hold.accept(regions.get(random.nextInt(2)));
            StringBuilder answers = new StringBuilder("answer ");
            for (int check = 0; check < 10; check++) {
                ServerLevel world = worlds.get(random.nextInt(8) / 7);
                answers.append(TickThread.isTickThreadFor(world, random.nextInt(-1, 5), random.nextInt(-1, 5)));
            }
            System.out.println(answers);
            hold.accept(null);
        }
        System.out.println("count " + name + " " + worlds.stream().mapToLong(each -> each.regioniser.lookups).sum());
    }
}
