package tickbench.patch;

import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import net.minestom.server.timer.Scheduler;

/** Gives a new entity's scheduler queues that grow by 2 slots, where Minestom's grow by 64. */
public final class SmallTaskQueues {
    // The scheduler is a library's class, which a patch of the host cannot edit.
    private static final List<Field> QUEUES =
            Stream.of("tasksToExecute", "tickEndTasksToExecute").map(SmallTaskQueues::opened).toList();

    /** Call it before the entity is shared with another thread, and before it has any task. */
    public static void give(Scheduler scheduler) {
        try {
            for (Field queue : QUEUES) {
                queue.set(scheduler, queue.get(scheduler).getClass().getConstructor(int.class).newInstance(2));
            }
        } catch (ReflectiveOperationException problem) {
            throw new IllegalStateException(problem);
        }
    }

    private static Field opened(String name) {
        try {
            Field field = Scheduler.newScheduler().getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException problem) {
            throw new IllegalStateException(problem);
        }
    }
}
