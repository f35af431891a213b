package net.minecraft.server.level;

import io.papermc.paper.threadedregions.ThreadedRegionizer;
import net.minecraft.world.entity.ai.village.poi.PoiManager;
import net.minecraft.world.level.Level;

public class ServerLevel extends Level {
    public final ThreadedRegionizer regioniser = new ThreadedRegionizer();
    private final PoiManager poiManager = new PoiManager();

    public PoiManager getPoiManager() {
        return poiManager;
    }
}
