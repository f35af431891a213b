package tickbench.host.world;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;
import net.minestom.server.instance.generator.Generator;
import net.minestom.server.world.biome.Biome;

/** Hills and lakes over soil, stone, deepslate and bedrock. No column depends on another. */
final class Terrain implements Generator {
    private static final int BOTTOM = -64;
    private static final int SEA_LEVEL = 62;
    private static final int SNOW_LINE = 110;
    private static final int SOIL_DEPTH = 3;

    private final Noise land;
    private final Noise hills;

    Terrain(long seed) {
        land = new Noise(Seeds.derive(seed, 1), 384, 3);
        hills = new Noise(Seeds.derive(seed, 2), 96, 4);
    }

    /** The y of the highest block, water included. */
    int topAt(int x, int z) {
        return Math.max(SEA_LEVEL, groundAt(x, z));
    }

    @Override
    public void generate(GenerationUnit chunk) {
        int west = chunk.absoluteStart().blockX();
        int north = chunk.absoluteStart().blockZ();
        int[] ground = new int[16 * 16];
        Arrays.setAll(ground, column -> groundAt(west + column % 16, north + column / 16));
        IntSummaryStatistics range = Arrays.stream(ground).summaryStatistics();

        chunk.modifier().fillBiome(Biome.PLAINS);
        for (GenerationUnit section : chunk.subdivide()) {
            int base = section.absoluteStart().blockY();
            if (base > Math.max(SEA_LEVEL, range.getMax())) continue;
            if (base > BOTTOM && base + 15 < range.getMin() - SOIL_DEPTH) {
                section.modifier().fill(rockAt(base));
            } else {
                section.modifier().setAllRelative((x, y, z) -> blockAt(base + y, ground[z * 16 + x]));
            }
        }
    }

    /** From 28 to 148. Hills grow with the height of the land, so shores stay gentle. */
    private int groundAt(int x, int z) {
        double elevation = land.at(x, z);
        return (int) (68 + 30 * elevation + (10 + 40 * Math.max(0, elevation)) * hills.at(x, z));
    }

    private static Block blockAt(int y, int ground) {
        if (y > ground) return y <= SEA_LEVEL ? Block.WATER : Block.AIR;
        if (y < ground - SOIL_DEPTH) return rockAt(y);
        if (ground <= SEA_LEVEL + 1) return Block.SAND;
        if (y < ground) return Block.DIRT;
        return ground >= SNOW_LINE ? Block.SNOW_BLOCK : Block.GRASS_BLOCK;
    }

    private static Block rockAt(int y) {
        if (y == BOTTOM) return Block.BEDROCK;
        return y < 0 ? Block.DEEPSLATE : Block.STONE;
    }
}
