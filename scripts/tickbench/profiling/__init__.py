"""Where the tick goes: recordings, read and sorted into kinds of work."""
