package tickbench.patch;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Knows when one mob's search for points of interest would find nothing, so that it can be skipped.
 *
 * <p>It proves a slightly larger box empty, and trusts that proof while the mob's own box lies within
 * it and no chunk under it has changed. A memo serves one mob and one kind of search, and so one thread
 * at a time.
 */
public final class EmptySearchMemo {
    // The most by which a box of 48 can grow around a chunk's middle without touching more chunks.
    private static final int SLACK = 7;
    // A proof that fails is wasted work, and would most likely fail again.
    private static final int SEARCHES_BETWEEN_FAILED_PROOFS = 31;

    /** The search without its filters on position. It must load what it reads. */
    public interface Probe {
        boolean findsAny(int x, int y, int z, int range);
    }

    /** Counts one world's changes by chunk. Any thread may use it. */
    public static final class Changes {
        // Chunks this far apart share a counter, which costs a proof now and then but needs no cleaning up.
        private static final int SIDE = 256;

        private final AtomicLongArray counts = new AtomicLongArray(SIDE * SIDE);

        /** To be called after the change. */
        public void note(int chunkX, int chunkZ) {
            counts.incrementAndGet(slot(chunkX, chunkZ));
        }

        /** Counts only rise, so an equal sum means that none has. */
        private long sumAround(int x, int z, int range) {
            long sum = 0;
            for (int chunkX = (x - range) >> 4; chunkX <= (x + range) >> 4; chunkX++) {
                for (int chunkZ = (z - range) >> 4; chunkZ <= (z + range) >> 4; chunkZ++) {
                    sum += counts.get(slot(chunkX, chunkZ));
                }
            }
            return sum;
        }

        private static int slot(int chunkX, int chunkZ) {
            return (chunkX & (SIDE - 1)) * SIDE + (chunkZ & (SIDE - 1));
        }
    }

    private record Proof(Changes world, int x, int y, int z, long changes) {}

    private final int provenRange;
    private Proof proof;
    private int searchesUntilNextProof;

    /** For a search that reaches at most this far along each axis. */
    public EmptySearchMemo(int range) {
        provenRange = range + SLACK;
    }

    /** True only if a search around this block would find nothing. False says nothing: search. */
    public boolean isSurelyEmpty(Changes world, int x, int y, int z, Probe probe) {
        if (proof != null && stillHolds(world, x, y, z)) return true;
        proof = null;
        if (searchesUntilNextProof > 0) {
            searchesUntilNextProof--;
            return false;
        }
        int middleX = middleOfChunk(x);
        int middleZ = middleOfChunk(z);
        // Counted first, so that a change during the probe voids the proof.
        long changes = world.sumAround(middleX, middleZ, provenRange);
        if (probe.findsAny(middleX, y, middleZ, provenRange)) {
            searchesUntilNextProof = SEARCHES_BETWEEN_FAILED_PROOFS;
            return false;
        }
        proof = new Proof(world, middleX, y, middleZ, changes);
        return true;
    }

    private boolean stillHolds(Changes world, int x, int y, int z) {
        return world == proof.world
                && Math.abs(x - proof.x) <= SLACK
                && Math.abs(y - proof.y) <= SLACK
                && Math.abs(z - proof.z) <= SLACK
                && world.sumAround(proof.x, proof.z, provenRange) == proof.changes;
    }

    /** The nearer of its two middle blocks. */
    private static int middleOfChunk(int block) {
        return (block & ~15) + ((block & 15) < 8 ? 7 : 8);
    }
}
