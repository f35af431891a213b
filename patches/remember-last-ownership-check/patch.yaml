types:
  folia:
    add:
      src/minecraft/java/tickbench/patch/LastOwnershipCheck.java: LastOwnershipCheck.java
    edits:
      - file: &thread ca/spottedleaf/moonrise/common/util/TickThread.java
        anchor: public class TickThread extends Thread {
        after: |2
              public final tickbench.patch.LastOwnershipCheck lastOwnershipCheck = new tickbench.patch.LastOwnershipCheck();
      - file: *thread
        anchor: getRegionAtUnsynchronised(chunkX, chunkZ) == region;
        before: |
          if (Thread.currentThread() instanceof TickThread tickThread) {
              final var regioniser = ((net.minecraft.server.level.ServerLevel)world).regioniser;
              final int sectionX = chunkX >> regioniser.sectionChunkShift;
              final int sectionZ = chunkZ >> regioniser.sectionChunkShift;
              final tickbench.patch.LastOwnershipCheck last = tickThread.lastOwnershipCheck;
              if (!last.knows(region, world, sectionX, sectionZ)) {
                  last.remember(world, sectionX, sectionZ, region == regioniser.getRegionAtUnsynchronised(chunkX, chunkZ));
              }
              return last.owned();
          }
      - file: io/papermc/paper/threadedregions/TickRegionScheduler.java
        anchor: currentTickingRegion = region
        after: tickThreadRunner.lastOwnershipCheck.reset(region);
