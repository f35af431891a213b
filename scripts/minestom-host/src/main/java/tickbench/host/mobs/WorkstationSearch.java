package tickbench.host.mobs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.minestom.server.coordinate.BlockVec;
import tickbench.host.world.Workstation;
import tickbench.host.world.WorkstationIndex;

/** One villager's search for free workstations. It has no side effects and draws no random numbers. */
final class WorkstationSearch {
    /** Blocks along x and along z. Height is not limited, so a search reads 7 x 7 x 24 sections. */
    static final int RANGE = 48;

    private final WorkstationIndex index;

    WorkstationSearch(WorkstationIndex index) {
        this.index = index;
    }

    /** Nearest first. */
    List<Workstation> findFree(BlockVec centre) {
        List<Workstation> found = scan(centre, RANGE);
        found.sort(Comparator.comparingDouble(workstation -> workstation.position().distanceSquared(centre)));
        return found;
    }

    private List<Workstation> scan(BlockVec centre, int range) {
        List<Workstation> found = new ArrayList<>();
        for (int x = (centre.blockX() - range) >> 4; x <= (centre.blockX() + range) >> 4; x++) {
            for (int z = (centre.blockZ() - range) >> 4; z <= (centre.blockZ() + range) >> 4; z++) {
                for (int y = WorkstationIndex.LOWEST_SECTION; y <= WorkstationIndex.HIGHEST_SECTION; y++) {
                    for (Workstation workstation : index.inSection(x, y, z)) {
                        if (workstation.isFree() && isWithin(range, centre, workstation.position())) {
                            found.add(workstation);
                        }
                    }
                }
            }
        }
        return found;
    }

    private static boolean isWithin(int range, BlockVec centre, BlockVec position) {
        return Math.abs(position.blockX() - centre.blockX()) <= range
                && Math.abs(position.blockZ() - centre.blockZ()) <= range;
    }
}
