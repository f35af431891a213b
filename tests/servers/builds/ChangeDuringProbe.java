import java.util.concurrent.CompletableFuture;
import tickbench.patch.EmptySearchMemo;

/** Another region's thread adds a POI to a chunk that the probe has already read. */
public final class ChangeDuringProbe {
    public static void main(String[] arguments) {
        EmptySearchMemo.Changes world = new EmptySearchMemo.Changes();
        EmptySearchMemo memo = new EmptySearchMemo(48);
        System.out.println("answer " + memo.isSurelyEmpty(world, 0, 0, 0, (x, y, z, range) -> {
            CompletableFuture.runAsync(() -> world.note(-3, 3)).join();
            return false;
        }));
        System.out.println("answer " + memo.isSurelyEmpty(world, 0, 0, 0, (x, y, z, range) -> true));
    }
}
