package tickbench.host.mobs;

import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import net.minestom.server.ServerFlag;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.utils.position.PositionUtils;

/** A mob that strolls and is pushed about. On a tick worker it changes nothing but itself. */
public class Mob extends LivingEntity {
    private static final int MEAN_TICKS_BETWEEN_STROLLS = 120;
    private static final int STROLL_RANGE = 10;
    private static final int CRAMMING_DAMAGE = 6;
    private static final int TICKS_SAFE_AFTER_DAMAGE = 10;
    // Blocks per tick. A pile of mobs would otherwise fling its members hundreds of blocks in one step.
    private static final double MAX_SPEED = 0.9;

    final SplittableRandom random;
    final Walk walk = new Walk(this);
    private Crowd crowd;
    private int placeInCrowd;
    private boolean awake;
    private long safeUntil;

    Mob(EntityType type, SplittableRandom random) {
        super(type, new UUID(random.nextLong(), random.nextLong()));
        this.random = random;
        heal();
    }

    /** Runs on the tick scheduler thread, before the workers start. */
    void prepareTick(Crowd crowd, int placeInCrowd, boolean awake) {
        this.crowd = crowd;
        this.placeInCrowd = placeInCrowd;
        this.awake = awake;
    }

    @Override
    public void tick(long time) {
        if (awake) super.tick(time);
    }

    @Override
    public void update(long time) {
        super.update(time);
        think();
        walk.step();
        pushEntities();
        if (instance.isInVoid(position)) kill();
    }

    @Override
    public CompletableFuture<Void> teleport(Pos destination, long[] chunks, int flags) {
        walk.stop();
        return super.teleport(destination, chunks, flags);
    }

    void think() {
        if (walk.isUnderWay() || random.nextInt(MEAN_TICKS_BETWEEN_STROLLS) != 0) return;
        int x = position.blockX() + random.nextInt(-STROLL_RANGE, STROLL_RANGE + 1);
        int z = position.blockZ() + random.nextInt(-STROLL_RANGE, STROLL_RANGE + 1);
        walk.strollTo(x, z);
    }

    /** In blocks per tick. Unlike setVelocity, this sends no packet. */
    void accelerate(double x, double y, double z) {
        int perSecond = ServerFlag.SERVER_TICKS_PER_SECOND;
        double newX = velocity.x() + x * perSecond;
        double newZ = velocity.z() + z * perSecond;
        double excess = Math.max(1, Math.sqrt(newX * newX + newZ * newZ) / (MAX_SPEED * perSecond));
        velocity = new Vec(newX / excess, velocity.y() + y * perSecond, newZ / excess);
    }

    /** The turn travels with the next movement packet. */
    void face(Point target) {
        float yaw = PositionUtils.getLookYaw(target.x() - position.x(), target.z() - position.z());
        setPositionInternal(position.withYaw(yaw), yaw);
    }

    private void pushEntities() {
        Crowd.Push push = crowd.pushOn(placeInCrowd);
        accelerate(push.x(), 0, push.z());
        if (push.crammed() && random.nextInt(4) == 0 && getAliveTicks() >= safeUntil) {
            safeUntil = getAliveTicks() + TICKS_SAFE_AFTER_DAMAGE;
            damage(DamageType.CRAMMING, CRAMMING_DAMAGE);
        }
    }
}
