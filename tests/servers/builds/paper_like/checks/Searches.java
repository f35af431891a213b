import ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.minecraft.core.BlockPos;
import net.minecraft.server.level.ServerLevel;
import net.minecraft.world.entity.ai.behavior.AcquirePoi;
import net.minecraft.world.entity.ai.village.poi.PoiType;

/** Prints every answer of a seeded run of searches, then the chunk columns read in set situations. */
public final class Searches {
    private static final int SEEDS = 400;
    private static final int STEPS = 150;

    public static void main(String[] arguments) {
        StringBuilder answers = new StringBuilder();
        for (int seed = 0; seed < SEEDS; seed++) wander(seed, answers);
        System.out.print(answers);
        PoiAccess.boundsHeight = false;
        count("quiet", null, null);
        count("far-changes", new BlockPos(70, 64, 0), PoiType.BED);
        count("near-changes", new BlockPos(10, 64, 0), PoiType.BED);
        count("just-out-of-range", new BlockPos(52, 64, 0), PoiType.JOB);
    }

    private static void wander(int seed, StringBuilder answers) {
        Random random = new Random(seed);
        PoiAccess.boundsHeight = random.nextBoolean();
        List<ServerLevel> worlds = List.of(new ServerLevel(), new ServerLevel());
        BlockPos at = new BlockPos(random.nextInt(-9000, 9000), 64, random.nextInt(-40, 40));
        // As after loading from disk: the counts of both worlds are equal, and their POIs are not.
        worlds.get(1).getPoiManager().free.put(nearEdge(at, random), PoiType.JOB);
        ServerLevel world = worlds.get(0);
        List<BlockPos> found = new ArrayList<>();
        AcquirePoi.Trigger search = AcquirePoi.create(type -> type.value() == PoiType.JOB, found::add);
        for (int step = 0; step < STEPS; step++) {
            ServerLevel any = worlds.get(random.nextInt(2));
            switch (random.nextInt(24)) {
                case 0 -> any.getPoiManager().set(nearEdge(at, random), PoiType.values()[random.nextInt(2)]);
                case 1, 2 -> List.copyOf(any.getPoiManager().free.keySet())
                        .forEach(taken -> any.getPoiManager().set(taken, null));
                case 3, 4 -> world = any;
                case 5 -> at = moved(at, 40, random);
                default -> at = moved(at, random.nextInt(5), random);
            }
            found.clear();
            boolean result = search.trigger(world, new AcquirePoi.Body(at), step);
            answers.append("answer " + seed + " " + step + " " + result + " " + found + "\n");
        }
    }

    /** Where a mistake by one block shows: about as far along one axis as a search or a proof reaches. */
    private static BlockPos nearEdge(BlockPos at, Random random) {
        int[] offset = {random.nextInt(-48, 49), random.nextInt(-48, 49), random.nextInt(-48, 49)};
        offset[random.nextInt(3)] = random.nextInt(44, 66) * (random.nextBoolean() ? 1 : -1);
        return new BlockPos(at.getX() + offset[0], at.getY() + offset[1], at.getZ() + offset[2]);
    }

    private static BlockPos moved(BlockPos at, int most, Random random) {
        int[] by = random.ints(3, -most, most + 1).toArray();
        return new BlockPos(at.getX() + by[0], at.getY() + by[1], at.getZ() + by[2]);
    }

    private static void count(String situation, BlockPos changing, PoiType type) {
        ServerLevel world = new ServerLevel();
        AcquirePoi.Trigger search = AcquirePoi.create(each -> each.value() == PoiType.JOB, found -> {});
        for (int step = 0; step < 320; step++) {
            if (changing != null) world.getPoiManager().set(changing, type);
            search.trigger(world, new AcquirePoi.Body(new BlockPos(step % 4, 64, 15)), step);
        }
        System.out.println("count " + situation + " " + world.getPoiManager().columnsRead);
    }
}
