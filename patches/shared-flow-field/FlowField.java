package tickbench.patch;

import java.util.ArrayList;
import java.util.List;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.block.Block;

/** The steps from each column near a player to that player, by one breadth-first search for all its chasers. */
public final class FlowField {
    // No chaser plans more often, so a changed block is seen at most one plan late.
    private static final int TICKS_OF_USE = 4;
    private static final int MOST_DEPTH_BELOW_A_PLAYER = 4;
    private static final int[] CLIMBS = {0, 1, -1};

    private final Point player;
    private final long madeAt;
    private final int range, side;
    /** By column. A count is one more than the steps, so that 0 is unreached. */
    private short[] counts, heights;

    private FlowField(Point player, long tick, int range) {
        this.player = player;
        this.range = range;
        madeAt = tick;
        side = 2 * range + 3; // The rim is never reached, so no step needs a check of bounds.
    }

    /** The last field if it still serves. A new one costs nothing until a path is asked of it. */
    public static FlowField renewed(FlowField last, Point player, long tick, int range) {
        boolean serves = last != null && last.player.sameBlock(player) && tick - last.madeAt < TICKS_OF_USE;
        return serves ? last : new FlowField(player, tick, range);
    }

    /** The way for a mob of up to 1 x 2 blocks, or null if the field does not reach where it stands. */
    public List<Vec> pathFrom(Point mob, Block.Getter blocks) {
        synchronized (this) { // Tick workers share it.
            if (counts == null) search(blocks);
        }
        int x = mob.blockX() - player.blockX(), z = mob.blockZ() - player.blockZ();
        if (Math.abs(x) > range || Math.abs(z) > range) return null;
        int column = side * side / 2 + z * side + x;
        if (counts[column] == 0 || heights[column] != mob.blockY()) return null;
        List<Vec> path = new ArrayList<>(counts[column]);
        do {
            column = next(column);
            path.add(new Vec(xOf(column) + 0.5, heights[column], zOf(column) + 0.5));
        } while (counts[column] > 1);
        return path;
    }

    /** A diagonal step where it cuts no corner, and otherwise a straight one. */
    private int next(int column) {
        int across = leadsOn(column, 1) ? 1 : leadsOn(column, -1) ? -1 : 0;
        int along = leadsOn(column, side) ? side : leadsOn(column, -side) ? -side : 0;
        if (across == 0 || along == 0) return column + across + along;
        int corner = column + across + along, height = heights[column];
        boolean isLevel = heights[column + across] == height && heights[column + along] == height;
        return isLevel && heights[corner] == height && leadsOn(column + across, along) ? corner : column + across;
    }

    private boolean leadsOn(int column, int step) {
        int onward = counts[column + step];
        return onward > 0 && onward < counts[column] && Math.abs(heights[column + step] - heights[column]) <= 1;
    }

    private void search(Block.Getter blocks) {
        counts = new short[side * side];
        heights = new short[side * side];
        int[] queue = new int[side * side], steps = {1, -1, side, -side};
        int centre = side * side / 2, length = 0;
        for (int y = player.blockY(); length == 0 && y >= player.blockY() - MOST_DEPTH_BELOW_A_PLAYER; y--) {
            if (canStand(blocks, centre, y)) {
                counts[centre] = 1;
                heights[centre] = (short) y;
                queue[length++] = centre;
            }
        }
        for (int head = 0; head < length; head++) {
            int from = queue[head], height = heights[from];
            for (int step : steps) {
                int to = from + step;
                if (counts[to] != 0 || isOnTheRim(to)) continue;
                for (int climb : CLIMBS) {
                    if (!canStand(blocks, to, height + climb)) continue;
                    // A jump or a drop needs room over the lower of the two.
                    if (climb != 0 && isSolid(blocks, climb > 0 ? from : to, height + Math.min(climb, 0) + 2)) break;
                    counts[to] = (short) (counts[from] + 1);
                    heights[to] = (short) (height + climb);
                    queue[length++] = to;
                    break;
                }
            }
        }
    }

    private boolean isOnTheRim(int column) {
        return Math.abs(xOf(column) - player.blockX()) > range || Math.abs(zOf(column) - player.blockZ()) > range;
    }

    private boolean canStand(Block.Getter blocks, int column, int y) {
        if (isSolid(blocks, column, y) || isSolid(blocks, column, y + 1)) return false;
        Block floor = blockAt(blocks, column, y - 1);
        // Fences and walls are higher than a jump.
        return floor.isSolid() && floor.registry().collisionShape().relativeEnd().y() <= 1;
    }

    private boolean isSolid(Block.Getter blocks, int column, int y) {
        return blockAt(blocks, column, y).isSolid();
    }

    private Block blockAt(Block.Getter blocks, int column, int y) {
        return blocks.getBlock(xOf(column), y, zOf(column), Block.Getter.Condition.TYPE);
    }

    private int xOf(int column) {
        return player.blockX() + column % side - side / 2;
    }

    private int zOf(int column) {
        return player.blockZ() + column / side - side / 2;
    }
}
