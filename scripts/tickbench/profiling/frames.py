"""What a frame's name tells: whose code it is, and whether a thread waits in it."""

import itertools
import re
from collections.abc import Iterable, Sequence

OF_THE_GAME = ("net.minecraft.", "net.minestom.", "com.mojang.", "tickbench.host.")
# Fabric's intermediary names, Forge's two kinds, Mojang's own, and Spigot's methods.
OBFUSCATED = re.compile(
    r"\.(method_\d+|func_\d+_\w+|m_\d+_)$|^[a-z]{1,4}(\$\w+)*\.\w{1,3}$"
    r"|^net\.minecraft\..*\.[a-zA-Z]{1,2}$"
)
TICKS_SOMETHING = re.compile(r"\.(tick|tick[A-Z]\w*|aiStep)$")
# The JDK's classes, native code, and lambdas' wrappers.
OF_THE_RUNTIME = re.compile(r"(java|javax|jdk|sun|native)\.|.*(::|\.so\b|\$\$Lambda)")
_OF_A_MAIN_LOOP = (*OF_THE_GAME, "ca.spottedleaf.", "io.papermc.", "io.multipaper.")
_SERVER = "net.minecraft.server.MinecraftServer"

# What a thread waits for, by the frames that show it. The first that fits wins.
_CAUSES = {
    "the network": (
        *("Net.poll*", "Net.connect0", "SocketDispatcher.read0", "SocketDispatcher.write*0"),
        *("socketRead0", "socketWrite0", "socketConnect", "lookupAllHostAddr", "getHostByAddr"),
        *("NioSocketImpl.park", "*Poll.wait", "KQueue.poll"),
    ),
    "the disk": (
        *("*FileDispatcherImpl.*0", "FileInputStream.readBytes", "FileOutputStream.writeBytes"),
        *("RandomAccessFile.*Bytes*", "FileDescriptor.sync*"),
    ),
    "a lock": ("ObjectMonitor::enter*", "ObjectMonitor::EnterI"),
    "a sleep to end": ("lang.Thread.sleep*",),
    "another thread": (
        "LockSupport.park*",
        "Unsafe.park",
        "lang.Object.wait*",
        "lang.Thread.yield*",
    ),
}
_LOCKS = ("ReentrantLock.lock*", "ReadLock.lock*", "WriteLock.lock*", "StampedLock.acquire*")
_CAUSE_OF_EVENT = {
    **dict.fromkeys(("jdk.SocketRead", "jdk.SocketWrite"), "the network"),
    **dict.fromkeys(("jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"), "the disk"),
    "jdk.JavaMonitorEnter": "a lock",
    "jdk.ThreadSleep": "a sleep to end",
    **dict.fromkeys(("jdk.ThreadPark", "jdk.JavaMonitorWait"), "another thread"),
}
WAIT_EVENTS = tuple(_CAUSE_OF_EVENT)


def frames_matching(patterns: Iterable[str], names: Sequence[str]) -> frozenset[int]:
    """A pattern matches whole words of a name, so `Light` is not found in `LightningBolt`."""
    found: set[int] = set()
    for pattern in patterns:
        pieces = pattern.strip().split("*")
        regex = re.compile(r"(?<!\w)" + r"\w*".join(map(re.escape, pieces)) + r"(?!\w)")
        literal = max(pieces, key=len)  # far cheaper to look for, and rules out most names
        found.update(at for at, name in enumerate(names) if literal in name and regex.search(name))
    return frozenset(found)


def frame_of_event(event: str) -> str:
    """Ends the stack of a wait event, since a wait for a monitor has no frame of its own."""
    return _frame_of(_CAUSE_OF_EVENT[event])


def _frame_of(cause: str) -> str:
    return f"(waiting for {cause})"


class WaitFinder:
    """Finds what a stack waits for, in the stacks of one recording."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._causes = {
            cause: frames_matching([*patterns, _frame_of(cause)], names)
            for cause, patterns in _CAUSES.items()
        }
        self._blocking = frozenset().union(*self._causes.values())
        self._locking = frames_matching(_LOCKS, names)

    def cause(self, stack: Sequence[int]) -> str | None:
        """What the thread waits for, if it waits."""
        if self._blocking.isdisjoint(stack):
            return None
        if not self._locking.isdisjoint(stack):
            return "a lock"
        return next(cause for cause, frames in self._causes.items() if not frames.isdisjoint(stack))

    def caller(self, stack: Sequence[int]) -> str:
        """The frame that asked for a wait."""
        return (self._callers(stack) or [self._names[stack[0]]])[-1]

    def is_a_main_loop(self, stack: Sequence[int]) -> bool:
        """Whether only a loop and its queue of tasks lead to a wait, as between ticks.

        This needs no method's name, so it holds where those are obfuscated.
        """
        own = [name for name in self._callers(stack) if not name.startswith(_SERVER)]
        is_the_games = all(n.startswith(_OF_A_MAIN_LOOP) or OBFUSCATED.search(n) for n in own)
        return is_the_games and len({re.split(r"\$|\.[^.]*$", name)[0] for name in own}) <= 1

    def _callers(self, stack: Sequence[int]) -> list[str]:
        outer = itertools.takewhile(lambda frame: frame not in self._blocking, stack)
        return [self._names[at] for at in outer if not OF_THE_RUNTIME.match(self._names[at])]
