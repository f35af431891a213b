package tickbench.host.mobs;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.List;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityType;

/** Where all mobs stood as the tick began. It never changes, so every tick worker may read it. */
final class Crowd {
    private static final int NONE = -1;
    private static final double MIN_SEPARATION = 0.01;
    // The game pushes by 0.05 and visits each pair from both sides.
    private static final double STRENGTH = 2 * 0.05;

    /** A change of velocity in blocks per tick, and whether too many neighbours caused it. */
    record Push(double x, double z, boolean crammed) {}

    private record Body(double x, double y, double z, double halfWidth, double height, int nextInCell) {}

    private final Body[] bodies;
    private final Long2IntMap firstInCell;
    private final int crammingLimit;
    private final double widestHalf;

    Crowd(List<Mob> mobs, int crammingLimit) {
        this.crammingLimit = crammingLimit;
        bodies = new Body[mobs.size()];
        firstInCell = new Long2IntOpenHashMap(mobs.size());
        firstInCell.defaultReturnValue(NONE);
        double widest = 0;
        for (int place = 0; place < bodies.length; place++) {
            Pos at = mobs.get(place).getPosition();
            EntityType type = mobs.get(place).getEntityType();
            int next = firstInCell.put(cell(at.blockX(), at.blockZ()), place);
            bodies[place] = new Body(at.x(), at.y(), at.z(), type.width() / 2, type.height(), next);
            widest = Math.max(widest, type.width());
        }
        widestHalf = widest / 2;
    }

    Push pushOn(int place) {
        Body self = bodies[place];
        double reach = self.halfWidth + widestHalf;
        double pushX = 0;
        double pushZ = 0;
        int touching = 0;
        for (int x = (int) Math.floor(self.x - reach); x <= self.x + reach; x++) {
            for (int z = (int) Math.floor(self.z - reach); z <= self.z + reach; z++) {
                for (int i = firstInCell.get(cell(x, z)); i != NONE; i = bodies[i].nextInCell) {
                    Body other = bodies[i];
                    double dx = other.x - self.x;
                    double dz = other.z - self.z;
                    double separation = Math.max(Math.abs(dx), Math.abs(dz));
                    if (i == place || separation >= self.halfWidth + other.halfWidth) continue;
                    if (other.y >= self.y + self.height || self.y >= other.y + other.height) continue;
                    touching++;
                    if (separation < MIN_SEPARATION) continue;
                    double root = Math.sqrt(separation);
                    double scale = STRENGTH * Math.min(1, 1 / root) / root;
                    pushX -= scale * dx;
                    pushZ -= scale * dz;
                }
            }
        }
        return new Push(pushX, pushZ, crammingLimit > 0 && touching >= crammingLimit);
    }

    private static long cell(int x, int z) {
        return (long) x << 32 | z & 0xFFFFFFFFL;
    }
}
