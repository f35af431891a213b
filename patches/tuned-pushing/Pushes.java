package tickbench.patch;

/**
 * Every mob's push for one tick. Mobs are sorted by cell into plain arrays, and each pair is summed once.
 *
 * <p>The grid is wound round a ring, so its memory does not depend on how far apart the mobs are.
 */
public final class Pushes {
    private static final double MIN_SEPARATION = 0.01, STRENGTH = 2 * 0.05;
    private static final int X = 0, Y = 1, Z = 2, HALF_WIDTH = 3, HEIGHT = 4;
    /** A body is x, y, z, half its width and its height. */
    public static final int FIELDS = 5;

    private final int[] ranks, touching;
    private final double[] bodies, pushes;

    public Pushes(double[] given) {
        int count = given.length / FIELDS, cells = Integer.highestOneBit(Math.max(count, 256)) * 4;
        // Odd, and about the golden share of the ring, so that few rows of a crowd fall together.
        int pitch = (int) (0.382 * cells) | 1;
        double widest = MIN_SEPARATION;
        for (int mob = 0; mob < count; mob++) widest = Math.max(widest, 2 * given[mob * FIELDS + HALF_WIDTH]);
        double perBlock = 0.999 / widest; // No rounding may put two mobs that touch two cells apart.

        int[] cellOf = new int[count], starts = new int[cells + 2];
        for (int mob = 0; mob < count; mob++) {
            long column = (long) Math.floor(given[mob * FIELDS + X] * perBlock);
            long row = (long) Math.floor(given[mob * FIELDS + Z] * perBlock);
            cellOf[mob] = (int) (row * pitch + column) & cells - 1;
            starts[cellOf[mob] + 2]++;
        }
        for (int cell = 2; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
        ranks = new int[count];
        bodies = new double[given.length];
        int[] sortedCells = new int[count];
        for (int mob = 0; mob < count; mob++) {
            int rank = ranks[mob] = starts[cellOf[mob] + 1]++;
            sortedCells[rank] = cellOf[mob];
            System.arraycopy(given, mob * FIELDS, bodies, rank * FIELDS, FIELDS);
        }

        touching = new int[count];
        pushes = new double[2 * count];
        for (int rank = 0; rank < count; rank++) {
            // Its own cell and the next, then three in the next row. The other four cells find this one.
            int cell = sortedCells[rank], below = cell + pitch - 1 & cells - 1;
            meet(rank, rank + 1, starts[Math.min(cell + 2, cells)]);
            meet(rank, starts[below], starts[Math.min(below + 3, cells)]);
            if (cell + 2 > cells) meet(rank, 0, starts[1]);
            if (below + 3 > cells) meet(rank, 0, starts[below + 3 - cells]);
        }
    }

    private void meet(int rank, int first, int end) {
        int self = rank * FIELDS, met = 0;
        double x = bodies[self + X], y = bodies[self + Y], z = bodies[self + Z];
        double halfWidth = bodies[self + HALF_WIDTH], top = y + bodies[self + HEIGHT], pushX = 0, pushZ = 0;
        for (int other = first, at = first * FIELDS; other < end; other++, at += FIELDS) {
            double dx = bodies[at + X] - x, dz = bodies[at + Z] - z;
            double separation = Math.max(Math.abs(dx), Math.abs(dz));
            if (separation >= halfWidth + bodies[at + HALF_WIDTH]) continue;
            if (bodies[at + Y] >= top || y >= bodies[at + Y] + bodies[at + HEIGHT]) continue;
            met++;
            touching[other]++;
            if (separation < MIN_SEPARATION) continue;
            double scale = STRENGTH / (separation < 1 ? Math.sqrt(separation) : separation);
            pushX -= scale * dx;
            pushZ -= scale * dz;
            pushes[2 * other] += scale * dx;
            pushes[2 * other + 1] += scale * dz;
        }
        touching[rank] += met;
        pushes[2 * rank] += pushX;
        pushes[2 * rank + 1] += pushZ;
    }

    public double x(int mob) {
        return pushes[2 * ranks[mob]];
    }

    public double z(int mob) {
        return pushes[2 * ranks[mob] + 1];
    }

    public int touching(int mob) {
        return touching[ranks[mob]];
    }
}
