"""Reading Java Edition worlds, and comparing their terrain. Nothing here writes to a world."""
