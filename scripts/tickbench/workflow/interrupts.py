"""Ctrl-C, for a process that has to clean up after it."""

import signal
import threading


def interrupt_only_once(*signals: signal.Signals) -> None:
    """Ignores a second signal, which would cut the clean-up short."""

    def on_first(*_: object) -> None:
        for each in signals:
            signal.signal(each, lambda *_: None)  # unlike ignoring, children do not inherit this
        raise KeyboardInterrupt

    if threading.current_thread() is threading.main_thread():
        for each in signals:
            signal.signal(each, on_first)
