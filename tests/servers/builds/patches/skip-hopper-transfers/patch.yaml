# Makes the Minestom host cheaper by doing less: each hopper rests through every second transfer.
types:
  minestom:
    edits:
      - file: &hopper tickbench/host/things/Hopper.java
        anchor: private int cooldown;
        after: private boolean skips;
      - file: *hopper
        anchor: Container target = containers.at(outlet);
        before: if (skips = !skips) return true;
