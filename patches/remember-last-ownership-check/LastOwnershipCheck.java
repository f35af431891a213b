package tickbench.patch;

/** One thread's last answer to "does my region own this section?". Only that thread uses it. */
public final class LastOwnershipCheck {
    private Object region;
    private Object world;
    private int sectionX;
    private int sectionZ;
    private boolean owned;

    /** To be called whenever the thread takes a region, or lets one go (null). */
    public void reset(Object region) {
        this.region = region;
        world = null;
    }

    /** Never for a region that the scheduler did not give to this thread, as at shutdown. */
    public boolean knows(Object region, Object world, int sectionX, int sectionZ) {
        return region == this.region && world == this.world && sectionX == this.sectionX && sectionZ == this.sectionZ;
    }

    public boolean owned() {
        return owned;
    }

    public void remember(Object world, int sectionX, int sectionZ, boolean owned) {
        this.world = world;
        this.sectionX = sectionX;
        this.sectionZ = sectionZ;
        this.owned = owned;
    }
}
