"""A worker process. Its input is a plan and then functions to call on its lineup, and its output is their results."""

import contextlib
import ctypes
import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from pathlib import Path

import psutil

from teachgym.tournament.clock import Clock, Dials
from teachgym.tournament.lineup import Lineup

_PR_SET_PDEATHSIG = 1


def main(dials_path: str) -> None:
    dials_file = Path(dials_path)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Agents get no input, and what they print goes to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, sys.argv[:1]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _end_with_parent()
    clock = Clock(Dials.at(dials_file))
    if hasattr(signal, "SIGCONT"):
        signal.signal(signal.SIGCONT, clock.excuse_suspension)
    lineup = Lineup(pickle.load(requests), clock, dials_file.parent)
    with contextlib.suppress(OSError):  # so that nothing is left behind if the whole tournament is killed
        dials_file.unlink()
        dials_file.parent.rmdir()
    faulthandler.disable()  # a crash is recorded with its episode, and there may be thousands
    gc.freeze()  # or a collection, which walks all of numba, would land in some agent's time
    while requests.peek():
        function, *arguments = pickle.load(requests)
        try:
            reply = function(lineup, *arguments)
        except Exception as error:
            error.add_note(f"In a worker: {traceback.format_exc()}")
            reply = error
        clock.stop()
        pickle.dump(reply, replies)
        replies.flush()


def _end_with_parent() -> None:
    if sys.platform == "linux":  # its kernel can do that even while C code holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        threading.Thread(target=lambda: (psutil.Process(os.getppid()).wait(), os._exit(1)), daemon=True).start()
