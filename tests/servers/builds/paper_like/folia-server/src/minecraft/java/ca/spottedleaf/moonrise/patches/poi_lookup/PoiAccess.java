package ca.spottedleaf.moonrise.patches.poi_lookup;

import com.mojang.datafixers.util.Pair;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import net.minecraft.core.BlockPos;
import net.minecraft.core.Holder;
import net.minecraft.world.entity.ai.village.poi.PoiManager;
import net.minecraft.world.entity.ai.village.poi.PoiType;

public final class PoiAccess {
    public static final boolean LOAD_FOR_SEARCHING = true;
    public static boolean boundsHeight;

    public static void findNearestPoiPositions(
            PoiManager manager, Predicate<Holder<PoiType>> type, Predicate<BlockPos> filter, BlockPos centre,
            int range, double maxDistanceSquared, PoiManager.Occupancy occupancy, boolean load, int max,
            List<Pair<Holder<PoiType>, BlockPos>> found) {
        manager.columnsRead += span(centre.getX(), range) * span(centre.getZ(), range);
        manager.free.keySet().stream()
                .filter(at -> type.test(new Holder<>(manager.free.get(at))))
                .filter(at -> Math.abs(at.getX() - centre.getX()) <= range)
                .filter(at -> Math.abs(at.getZ() - centre.getZ()) <= range)
                .filter(at -> !boundsHeight || Math.abs(at.getY() - centre.getY()) <= range)
                .sorted(Comparator.comparing(BlockPos::toString))
                .filter(at -> filter == null || filter.test(at))
                .limit(max)
                .forEach(at -> found.add(new Pair<>(new Holder<>(manager.free.get(at)), at)));
    }

    private static int span(int middle, int range) {
        return ((middle + range) >> 4) - ((middle - range) >> 4) + 1;
    }
}
