types:
  minestom:
    add:
      src/main/java/tickbench/patch/FlowField.java: FlowField.java
    edits:
      - file: tickbench/host/players/HostPlayer.java
        anchor: public final class HostPlayer extends Player {
        after: "    public tickbench.patch.FlowField flowField;"
      - file: &chaser tickbench/host/mobs/Chaser.java
        anchor: private Pos targetAt;
        after: private tickbench.patch.FlowField field;
      - file: *chaser
        anchor: "targetAt = target == null ? null : target.getPosition();"
        after: |
          if (target != null) {
              field = tickbench.patch.FlowField.renewed(target.flowField, targetAt, target.getAliveTicks(), FOLLOW_RANGE);
              target.flowField = field;
          }
      - file: *chaser
        anchor: walk.chase(targetAt);
        replace: if (!walk.descend(field)) walk.chase(targetAt);
      - file: tickbench/host/mobs/Walk.java
        anchor: boolean isBeside(BlockVec block) {
        before: |+
          /** Sets off along a flow field. Returns false if that has no way for this mob. */
          boolean descend(tickbench.patch.FlowField field) {
              if (mob.getBoundingBox().width() > 1 || mob.getBoundingBox().height() > 2) return false;
              List<Vec> path = field.pathFrom(mob.getPosition(), blocks());
              if (path != null) follow(path);
              return path != null;
          }

