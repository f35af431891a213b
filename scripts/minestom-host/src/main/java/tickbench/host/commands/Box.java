package tickbench.host.commands;

import java.util.ArrayList;
import java.util.List;
import net.minestom.server.coordinate.BlockVec;

/** The grid positions between two corners, both included. */
record Box(BlockVec low, BlockVec high) {

    static Box between(BlockVec one, BlockVec other) {
        return new Box(one.asVec().min(other).asBlockVec(), one.asVec().max(other).asBlockVec());
    }

    long volume() {
        return (high.blockX() - low.blockX() + 1L)
                * (high.blockY() - low.blockY() + 1L)
                * (high.blockZ() - low.blockZ() + 1L);
    }

    /** False on the six faces. */
    boolean hasInside(BlockVec at) {
        return low.x() < at.x() && at.x() < high.x()
                && low.y() < at.y() && at.y() < high.y()
                && low.z() < at.z() && at.z() < high.z();
    }

    List<BlockVec> positions() {
        List<BlockVec> positions = new ArrayList<>();
        for (int x = low.blockX(); x <= high.blockX(); x++) {
            for (int z = low.blockZ(); z <= high.blockZ(); z++) {
                for (int y = low.blockY(); y <= high.blockY(); y++) positions.add(new BlockVec(x, y, z));
            }
        }
        return positions;
    }
}
