package tickbench.host.chunky;

import java.time.Duration;
import tickbench.host.world.World;

/** What the Chunky plugin keeps between commands: a selection, and at most one task. */
public final class Chunky {
    public static final String WORLD = "minecraft:overworld";

    private final World world;
    private final int threads;
    private Square square = new Square(0, 0, 500);
    private Duration quiet = Duration.ofSeconds(1);
    private Task task;

    public Chunky(World world, int threads) {
        this.world = world;
        this.threads = threads;
    }

    public void setCenter(int x, int z) {
        square = new Square(x, z, square.radius());
    }

    public void setRadius(int radius) {
        square = new Square(square.centerX(), square.centerZ(), radius);
    }

    public void setQuiet(int seconds) {
        quiet = Duration.ofSeconds(seconds);
    }

    public String describeSelection() {
        return "the square region centered at " + square.centerX() + ", " + square.centerZ()
                + " with radius " + square.radius();
    }

    public boolean isBusy() {
        return task != null && task.isRunning();
    }

    public void start() {
        task = new Task(world, square, threads, quiet);
    }

    public void stop() {
        if (task != null) task.stop();
    }
}
