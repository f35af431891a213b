package tickbench.host.mobs;

import java.util.concurrent.atomic.LongAdder;
import tickbench.host.Log;

public final class Tally {
    static final LongAdder SEARCHES = new LongAdder();
    static final LongAdder SECTIONS = new LongAdder();

    public static void print() {
        Log.info(SEARCHES + " searches read " + SECTIONS + " sections");
    }
}
