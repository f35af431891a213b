package tickbench.host.chunky;

/** A selection, in blocks. As in Chunky, its radius is rounded up to whole chunks around the centre's. */
record Square(int centerX, int centerZ, int radius) {

    long chunks() {
        return (long) side() * side();
    }

    int chunkX(long index) {
        return (centerX >> 4) - side() / 2 + (int) (index % side());
    }

    int chunkZ(long index) {
        return (centerZ >> 4) - side() / 2 + (int) (index / side());
    }

    private int side() {
        return 2 * Math.ceilDiv(radius, 16) + 1;
    }
}
