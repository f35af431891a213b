types:
  minestom:
    add:
      src/main/java/tickbench/patch/Pushes.java: Pushes.java
    edits:
      - file: &crowd tickbench/host/mobs/Crowd.java
        anchor: private final int crammingLimit;
        after: private final tickbench.patch.Pushes pushes;
      - file: *crowd
        anchor: this.crammingLimit = crammingLimit;
        after: |
          double[] given = new double[mobs.size() * tickbench.patch.Pushes.FIELDS];
          int field = 0;
          for (Mob mob : mobs) {
              Pos at = mob.getPosition();
              given[field++] = at.x();
              given[field++] = at.y();
              given[field++] = at.z();
              given[field++] = mob.getEntityType().width() / 2;
              given[field++] = mob.getEntityType().height();
          }
          pushes = new tickbench.patch.Pushes(given);
          mobs = List.of(); // The table of cells below stays empty.
      - file: *crowd
        anchor: Body self = bodies[place];
        before: |
          if (pushes != null) {
              boolean crammed = crammingLimit > 0 && pushes.touching(place) >= crammingLimit;
              return new Push(pushes.x(place), pushes.z(place), crammed);
          }
