"""What depends on the version of the game."""

OLDEST_PROTOCOL = 769
"""The oldest protocol that the light client can be taught."""
_OLD_GAME_RULES = {
    "advance_time": "doDaylightCycle",
    "advance_weather": "doWeatherCycle",
    "max_entity_cramming": "maxEntityCramming",
    "spawn_mobs": "doMobSpawning",
}


def is_at_least(version: str, first: str) -> bool:
    return _numbers(version) >= _numbers(first)


def oldest_java(minecraft: str) -> int:
    return 25 if is_at_least(minecraft, "26.1") else 21 if is_at_least(minecraft, "1.20.5") else 17


def in_words_of(minecraft: str, commands: list[str]) -> list[str]:
    """Commands as that version spells them, without those that it lacks."""
    if not is_at_least(minecraft, "1.20.3"):
        commands = [command for command in commands if command != "tick query"]
    if is_at_least(minecraft, "1.21.11"):
        return commands
    return [" ".join(_OLD_GAME_RULES.get(w, w) for w in command.split()) for command in commands]


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.partition("-")[0].split(".") if part.isdecimal()]
