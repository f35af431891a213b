package PACKAGE;

import java.util.Arrays;
import java.util.SplittableRandom;
import planted.WarmUp;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Holds 400 MB in pages of small arrays, and replaces 10 MB of them in each tick. */
public final class Main implements Plugin {
    private final byte[][][] pages = new byte[2000][][];
    private final SplittableRandom chance = new SplittableRandom(7);

    @Override
    public void enable(Game game) {
        Arrays.setAll(pages, _ -> page());
    }

    @Override
    public void tick(Game game) {
        if (!WarmUp.isSprinting()) chance.ints(50, 0, pages.length).forEach(at -> pages[at] = page());
    }

    private static byte[][] page() {
        return new byte[800][230];
    }
}
