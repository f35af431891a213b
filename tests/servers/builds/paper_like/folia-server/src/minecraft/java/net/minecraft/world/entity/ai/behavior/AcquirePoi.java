package net.minecraft.world.entity.ai.behavior;

import com.mojang.datafixers.util.Pair;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import net.minecraft.core.BlockPos;
import net.minecraft.core.Holder;
import net.minecraft.server.level.ServerLevel;
import net.minecraft.world.entity.ai.village.poi.PoiManager;
import net.minecraft.world.entity.ai.village.poi.PoiType;

public class AcquirePoi {
    public static final int SCAN_RANGE = 48;

    public record Body(BlockPos blockPosition) {}

    public interface Trigger {
        boolean trigger(ServerLevel level, Body body, long timestamp);
    }

    public static Trigger create(Predicate<Holder<PoiType>> poiType, Consumer<BlockPos> onFound) {
        Retries batchCache = new Retries();
        return (level, body, timestamp) -> {
            PoiManager poiManager = level.getPoiManager();
            batchCache.long2ObjectEntrySet().removeIf(entry -> entry.getValue() < timestamp);
            // Hides a POI for a while once it has been seen, with no change to the world.
            Predicate<BlockPos> cacheTest = pos -> batchCache.putIfAbsent(pos, timestamp + 3) == null;
            List<Pair<Holder<PoiType>, BlockPos>> poiPositionsRaw = new ArrayList<>();
            ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess.findNearestPoiPositions(poiManager, poiType, cacheTest, body.blockPosition(), SCAN_RANGE, Double.MAX_VALUE, PoiManager.Occupancy.HAS_SPACE, ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess.LOAD_FOR_SEARCHING, 5, poiPositionsRaw);
            poiPositionsRaw.forEach(pair -> onFound.accept(pair.getSecond()));
            return true;
        };
    }
}
