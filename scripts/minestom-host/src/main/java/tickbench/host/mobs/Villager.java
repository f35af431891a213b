package tickbench.host.mobs;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.VillagerProfession;
import net.minestom.server.entity.metadata.villager.VillagerMeta;
import tickbench.host.world.Workstation;
import tickbench.host.world.WorkstationIndex;

/**
 * A mob that looks for a workstation, claims it, walks there and takes its profession.
 *
 * <p>On a tick worker it only says which workstation it wants. Claims are settled between ticks.
 */
public final class Villager extends Mob {
    private static final int MIN_TICKS_BETWEEN_SEARCHES = 20;
    private static final int PATHS_TRIED_PER_SEARCH = 5;
    private static final int TICKS_BEFORE_RETRY = 200;
    private static final int TICKS_TO_ARRIVE = 1200;

    private final WorkstationIndex workstations;
    private final WorkstationSearch search;
    private final Map<Workstation, Long> unreachableUntil = new HashMap<>();
    private Workstation wanted;
    private Workstation claimed;
    private VillagerProfession profession = VillagerProfession.NONE;
    private long nextAttempt;
    private long arriveBy;

    Villager(SplittableRandom random, WorkstationIndex workstations) {
        super(EntityType.VILLAGER, random);
        this.workstations = workstations;
        search = new WorkstationSearch(workstations);
        nextAttempt = random.nextInt(MIN_TICKS_BETWEEN_SEARCHES);
    }

    public VillagerProfession profession() {
        return profession;
    }

    @Override
    void prepareTick(Crowd crowd, int placeInCrowd, boolean awake) {
        super.prepareTick(crowd, placeInCrowd, awake);
        if (wanted != null) {
            if (workstations.claim(wanted)) {
                claimed = wanted;
                arriveBy = getAliveTicks() + TICKS_TO_ARRIVE;
            } else {
                walk.stop();
            }
            wanted = null;
        }
        if (claimed == null) return;
        if (claimed.isRemoved() || isJobless() && getAliveTicks() > arriveBy) {
            markUnreachable(claimed);
            giveUpWorkstation();
        }
    }

    @Override
    protected void despawn() {
        if (claimed != null) giveUpWorkstation();
    }

    @Override
    void think() {
        if (claimed != null && isJobless()) {
            goToWork();
            return;
        }
        if (isJobless() && startAttempt()) lookForWork();
        super.think();
    }

    private boolean isJobless() {
        return profession == VillagerProfession.NONE;
    }

    /** True once every 20 to 39 ticks. */
    private boolean startAttempt() {
        if (getAliveTicks() < nextAttempt) return false;
        nextAttempt = getAliveTicks() + MIN_TICKS_BETWEEN_SEARCHES + random.nextInt(MIN_TICKS_BETWEEN_SEARCHES);
        return true;
    }

    private void lookForWork() {
        unreachableUntil.values().removeIf(until -> until <= getAliveTicks());
        int tried = 0;
        for (Workstation candidate : search.findFree(position.asBlockVec())) {
            if (unreachableUntil.containsKey(candidate)) continue;
            if (walk.isBeside(candidate.position()) || walk.approach(candidate.position())) {
                wanted = candidate;
                return;
            }
            markUnreachable(candidate);
            if (++tried == PATHS_TRIED_PER_SEARCH) return;
        }
    }

    private void goToWork() {
        if (walk.isBeside(claimed.position())) {
            walk.stop();
            setProfession(claimed.profession());
        } else if (!walk.isUnderWay() && startAttempt()) {
            walk.approach(claimed.position());
        }
    }

    private void markUnreachable(Workstation workstation) {
        unreachableUntil.put(workstation, getAliveTicks() + TICKS_BEFORE_RETRY);
    }

    private void giveUpWorkstation() {
        workstations.release(claimed);
        claimed = null;
        walk.stop();
        setProfession(VillagerProfession.NONE);
    }

    private void setProfession(VillagerProfession profession) {
        this.profession = profession;
        VillagerMeta meta = (VillagerMeta) getEntityMeta();
        meta.setVillagerData(meta.getVillagerData().withProfession(profession));
    }
}
