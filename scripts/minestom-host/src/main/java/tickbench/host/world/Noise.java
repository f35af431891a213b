package tickbench.host.world;

/** Two-dimensional value noise. A pure function of seed and place, so threads and order do not matter. */
record Noise(long seed, double wavelength, int octaves) {

    /** From -1 to 1. */
    double at(int x, int z) {
        double sum = 0;
        double weights = 0;
        for (int octave = 0; octave < octaves; octave++) {
            double detail = 1 << octave;
            sum += layer(octave, x * detail / wavelength, z * detail / wavelength) / detail;
            weights += 1 / detail;
        }
        return sum / weights;
    }

    private double layer(int octave, double x, double z) {
        long west = (long) Math.floor(x);
        long north = (long) Math.floor(z);
        double northEdge = blend(corner(octave, west, north), corner(octave, west + 1, north), x - west);
        double southEdge = blend(corner(octave, west, north + 1), corner(octave, west + 1, north + 1), x - west);
        return blend(northEdge, southEdge, z - north);
    }

    private double corner(int octave, long x, long z) {
        return Seeds.derive(Seeds.derive(Seeds.derive(seed, octave), x), z) / (double) Long.MAX_VALUE;
    }

    private static double blend(double from, double to, double share) {
        return from + (to - from) * share * share * (3 - 2 * share);
    }
}
