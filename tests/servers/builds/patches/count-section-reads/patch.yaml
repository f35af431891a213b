# Makes the Minestom host say, as it stops, how much its searches for workstations have read.
types:
  minestom:
    add:
      src/main/java/tickbench/host/mobs/Tally.java: Tally.java
    edits:
      - file: tickbench/host/mobs/WorkstationSearch.java
        anchor: "for (Workstation workstation : index.inSection("
        before: Tally.SECTIONS.increment();
      - file: tickbench/host/mobs/Villager.java
        anchor: int tried = 0;
        after: Tally.SEARCHES.increment();
      - file: tickbench/host/commands/ServerCommands.java
        anchor: Phrase.STOPPING
        before: tickbench.host.mobs.Tally.print();
