package tickbench.host.mobs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.pathfinding.PNode;
import net.minestom.server.entity.pathfinding.PPath;
import net.minestom.server.entity.pathfinding.PathGenerator;
import net.minestom.server.entity.pathfinding.generators.GroundNodeGenerator;
import net.minestom.server.entity.pathfinding.generators.NodeGenerator;
import net.minestom.server.instance.block.Block;
import net.minestom.server.utils.chunk.ChunkCache;

/**
 * Finds a path with Minestom's A* and steers a mob along it.
 *
 * <p>Minestom's own Navigator throws at the edge of the loaded world and never gives up on a blocked path.
 */
final class Walk {
    private static final int STROLL_CLIMB = 3;
    private static final int STROLL_PATH_RANGE = 24;
    private static final int ERRAND_PATH_RANGE = 96;
    private static final double BESIDE = 1.5;
    private static final double AT_WAYPOINT = 0.45;
    private static final int PATIENCE_TICKS = 40;
    // Blocks per tick, gained each tick. Against ground friction this comes to 2.2 blocks a second.
    private static final double GROUND_ACCELERATION = 0.05;
    private static final double AIR_ACCELERATION = 0.02;
    // Adds to the pull of gravity that a standing mob already has, for a rise of 0.42.
    private static final double JUMP = 0.5;

    private final Mob mob;
    private final NodeGenerator ground = new GroundNodeGenerator();
    private final Deque<Vec> waypoints = new ArrayDeque<>();
    private int ticksToWaypoint;

    Walk(Mob mob) {
        this.mob = mob;
    }

    boolean isUnderWay() {
        return !waypoints.isEmpty();
    }

    void stop() {
        waypoints.clear();
    }

    /** Sets off for the column if it has a place to stand near the mob's own height. */
    void strollTo(int x, int z) {
        Block.Getter blocks = blocks();
        int level = mob.getPosition().blockY();
        for (int y = level - STROLL_CLIMB; y <= level + STROLL_CLIMB; y++) {
            if (blocks.getBlock(x, y - 1, z).isSolid() && blocks.getBlock(x, y, z).isAir()) {
                follow(findPath(new Vec(x + 0.5, y, z + 0.5), AT_WAYPOINT, STROLL_PATH_RANGE));
                return;
            }
        }
    }

    /** Sets off for a place beside the block. Returns false if no path leads there. */
    boolean approach(BlockVec block) {
        Vec target = footOf(block);
        List<Vec> path = findPath(target, BESIDE, ERRAND_PATH_RANGE);
        if (path.isEmpty() || path.getLast().distance(target) > BESIDE) return false;
        follow(path);
        return true;
    }

    /** Sets off towards a player, who may be in the air. */
    void chase(Pos player) {
        Vec below = new Vec(player.blockX() + 0.5, mob.getPosition().blockY(), player.blockZ() + 0.5);
        follow(findPath(below, AT_WAYPOINT, Chaser.FOLLOW_RANGE));
    }

    boolean isBeside(BlockVec block) {
        return mob.getPosition().distance(footOf(block)) <= BESIDE + AT_WAYPOINT;
    }

    void step() {
        Vec waypoint = waypoints.peek();
        if (waypoint == null) return;
        Pos at = mob.getPosition();
        double dx = waypoint.x() - at.x();
        double dz = waypoint.z() - at.z();
        double distance = Math.sqrt(dx * dx + dz * dz);
        if (distance < AT_WAYPOINT) {
            waypoints.remove();
            turnToWaypoint();
        } else if (++ticksToWaypoint > PATIENCE_TICKS) {
            stop();
        } else {
            double gain = (mob.isOnGround() ? GROUND_ACCELERATION : AIR_ACCELERATION) / distance;
            boolean climbs = mob.isOnGround() && waypoint.y() > at.y() + 0.01;
            mob.accelerate(dx * gain, climbs ? JUMP : 0, dz * gain);
        }
    }

    private void follow(List<Vec> path) {
        stop();
        waypoints.addAll(path);
        turnToWaypoint();
    }

    private void turnToWaypoint() {
        ticksToWaypoint = 0;
        if (isUnderWay()) mob.face(waypoints.peek());
    }

    /** The path may end short of the target, or be empty. */
    private List<Vec> findPath(Vec target, double closeEnough, int range) {
        double longestDetour = range / 2.0;
        PPath path = PathGenerator.generate(blocks(), mob.getPosition(), target, closeEnough, range,
                longestDetour, mob.getBoundingBox(), mob.isOnGround(), ground, null);
        return path.getNodes().stream()
                .takeWhile(node -> node.getType() != PNode.Type.REPATH)
                .map(node -> new Vec(node.x(), node.y(), node.z()))
                .toList();
    }

    /** Chunks that are not loaded read as solid. */
    private Block.Getter blocks() {
        return new ChunkCache(mob.getInstance(), mob.getChunk(), Block.STONE);
    }

    private static Vec footOf(BlockVec block) {
        return new Vec(block.x() + 0.5, block.y(), block.z() + 0.5);
    }
}
