package tickbench.host.mobs;

import java.util.List;
import java.util.SplittableRandom;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityType;
import tickbench.host.players.HostPlayer;

/** A monster that walks up to the nearest player in survival mode, and hits. With none near, it strolls. */
final class Chaser extends Mob {
    static final int FOLLOW_RANGE = 35;
    private static final int MEAN_TICKS_BETWEEN_LOOKS = 10, TICKS_BETWEEN_BLOWS = 20;
    private static final int LEAST_TICKS_PER_PATH = 4, MOST_TICKS_PER_PATH = 10, FURTHER_TICKS_IF_FAR = 5;
    private static final double FAR = 16, ARM = 1.43;
    // It has no line of sight to go by, so it sees whoever is on its own floor.
    private static final double SIGHT_UP_AND_DOWN = 4;

    private HostPlayer target;
    private Pos targetAt;
    private Pos pathEnd;
    private long nextPath;
    private long nextBlow;

    Chaser(EntityType type, SplittableRandom random) {
        super(type, random);
    }

    /** Runs on the tick scheduler thread, since it touches players. */
    void hunt(List<HostPlayer> prey) {
        if (target != null && !(target.isPrey() && target.getInstance() == instance && sees(target))) target = null;
        if (target == null && !prey.isEmpty() && random.nextInt(MEAN_TICKS_BETWEEN_LOOKS) == 0) {
            for (HostPlayer player : prey) {
                boolean isNearer = target == null || getDistanceSquared(player) < getDistanceSquared(target);
                if (isNearer && sees(player)) target = player;
            }
        }
        targetAt = target == null ? null : target.getPosition();
        if (target != null && getAliveTicks() >= nextBlow && getDistance(target) <= ARM) {
            nextBlow = getAliveTicks() + TICKS_BETWEEN_BLOWS;
            swingMainHand();
            target.takeBlow(this);
        }
    }

    @Override
    void think() {
        if (targetAt == null) {
            super.think();
        } else if (getAliveTicks() >= nextPath && (!walk.isUnderWay() || hasTargetMoved())) {
            int further = position.distance(targetAt) > FAR ? FURTHER_TICKS_IF_FAR : 0;
            nextPath = getAliveTicks() + further + random.nextInt(LEAST_TICKS_PER_PATH, MOST_TICKS_PER_PATH + 1);
            pathEnd = targetAt;
            walk.chase(targetAt);
        }
    }

    private boolean hasTargetMoved() {
        return pathEnd == null || pathEnd.distanceSquared(targetAt) >= 1;
    }

    private boolean sees(HostPlayer player) {
        return getDistanceSquared(player) <= FOLLOW_RANGE * FOLLOW_RANGE
                && Math.abs(player.getPosition().y() - position.y()) <= SIGHT_UP_AND_DOWN;
    }
}
