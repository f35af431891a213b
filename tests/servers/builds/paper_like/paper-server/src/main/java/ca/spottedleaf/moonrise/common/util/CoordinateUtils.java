package ca.spottedleaf.moonrise.common.util;

public final class CoordinateUtils {
    public static long pack(int x, int z) {
        return (long) x << 32 | z & 0xFFFFFFFFL;
    }

    public static int getChunkSectionX(long key) {
        return (int) (key >> 32);
    }

    public static int getChunkSectionZ(long key) {
        return (int) key;
    }
}
