package tickbench.host.world;

import it.unimi.dsi.fastutil.HashCommon;

/** Derives unrelated seeds from related inputs. */
public final class Seeds {
    private Seeds() {}

    public static long derive(long seed, long salt) {
        return HashCommon.murmurHash3(HashCommon.murmurHash3(seed + 1) + salt);
    }
}
