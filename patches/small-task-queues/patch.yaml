types:
  minestom:
    add:
      src/main/java/tickbench/patch/SmallTaskQueues.java: SmallTaskQueues.java
    edits:
      - file: tickbench/host/mobs/Mob.java
        anchor: this.random = random;
        after: tickbench.patch.SmallTaskQueues.give(scheduler());
