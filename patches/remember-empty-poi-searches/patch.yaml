types:
  minestom:
    add:
      src/main/java/tickbench/patch/EmptySearchMemo.java: EmptySearchMemo.java
    edits:
      - file: &index tickbench/host/world/WorkstationIndex.java
        anchor: import net.minestom.server.instance.palette.Palette;
        after: import tickbench.patch.EmptySearchMemo;
      - file: *index
        anchor: pendingChanges = new
        after: public final EmptySearchMemo.Changes changes = new EmptySearchMemo.Changes();
      # Claims and removals cannot fill an empty search. They count here because they do on Paper.
      - file: *index
        anchor: workstation.claimed = true;
        after: &note changes.note(workstation.position().chunkX(), workstation.position().chunkZ());
      - file: *index
        anchor: workstation.claimed = false;
        after: *note
      - file: *index
        anchor: section.remove(existing);
        after: changes.note(position.chunkX(), position.chunkZ());
      - file: *index
        anchor: section.add(new Workstation(position, profession));
        after: if (profession != null) changes.note(position.chunkX(), position.chunkZ());
      - file: &search tickbench/host/mobs/WorkstationSearch.java
        anchor: import tickbench.host.world.WorkstationIndex;
        after: import tickbench.patch.EmptySearchMemo;
      - file: *search
        anchor: private final WorkstationIndex index;
        after: private final EmptySearchMemo memo = new EmptySearchMemo(RANGE);
      - file: *search
        anchor: found = scan(centre, RANGE);
        before: |
          if (memo.isSurelyEmpty(index.changes, centre.blockX(), centre.blockY(), centre.blockZ(),
                  (x, y, z, range) -> !scan(new BlockVec(x, y, z), range).isEmpty())) {
              return List.of();
          }

  paper: &paper
    add:
      src/minecraft/java/tickbench/patch/EmptySearchMemo.java: EmptySearchMemo.java
    edits:
      - file: net/minecraft/world/entity/ai/village/poi/PoiManager.java
        anchor: |
          @Override
          public void setDirty(final long sectionPos) {
        before: |+
          public final tickbench.patch.EmptySearchMemo.Changes poiChanges = new tickbench.patch.EmptySearchMemo.Changes();

        after: |2
              this.poiChanges.note(
                  ca.spottedleaf.moonrise.common.util.CoordinateUtils.getChunkSectionX(sectionPos),
                  ca.spottedleaf.moonrise.common.util.CoordinateUtils.getChunkSectionZ(sectionPos));
      # The proof is sound only for this very search, so a tree with another one is refused.
      - file: &acquire net/minecraft/world/entity/ai/behavior/AcquirePoi.java
        anchor: >-
          findNearestPoiPositions(poiManager, poiType, cacheTest, body.blockPosition(), SCAN_RANGE,
          Double.MAX_VALUE, PoiManager.Occupancy.HAS_SPACE,
          ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess.LOAD_FOR_SEARCHING,
      - file: *acquire
        anchor: batchCache = new
        after: final tickbench.patch.EmptySearchMemo emptySearchMemo = new tickbench.patch.EmptySearchMemo(SCAN_RANGE);
      - file: *acquire
        anchor: long2ObjectEntrySet
        after: |
          final BlockPos memoAt = body.blockPosition();
          if (emptySearchMemo.isSurelyEmpty(poiManager.poiChanges, memoAt.getX(), memoAt.getY(), memoAt.getZ(),
                  (probeX, probeY, probeZ, probeRange) -> {
                      final java.util.List<Pair<Holder<PoiType>, BlockPos>> probed = new java.util.ArrayList<>(1);
                      ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess.findNearestPoiPositions(
                          poiManager, poiType, null, new BlockPos(probeX, probeY, probeZ), probeRange,
                          Double.MAX_VALUE, PoiManager.Occupancy.HAS_SPACE,
                          ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess.LOAD_FOR_SEARCHING, 1, probed);
                      return !probed.isEmpty();
                  })) {
              return true;
          }

  folia: *paper
