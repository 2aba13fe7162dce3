"""A worker process. Its input is a plan and then functions to call on its lineup, and its output is their results."""

import ctypes
import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

import psutil

from teachgym.tournament.clock import Clock, Dials
from teachgym.tournament.lineup import Lineup

_PR_SET_PDEATHSIG = 1
#: The worker's first output. Anything before it was printed as Python started.
READY = b"teachgym's worker is ready\n"


def main(dials_file: str, parent: str) -> None:
    requests, replies, nothing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.open(os.devnull, os.O_RDWR)
    # Agents get no input, and what they print goes to standard error.
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, sys.argv[:1]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    clock, folder = Clock(Dials.at(Path(dials_file))), Path(dials_file).parent
    if os.name == "posix":
        signal.signal(signal.SIGCONT, clock.excuse_suspension)
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, replies.fileno()))  # or the pipe might outlive us
    if sys.platform == "linux":  # whose kernel can end this process even while C code holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        threading.Thread(target=lambda: (psutil.Process(int(parent)).wait(), os._exit(1)), daemon=True).start()
    faulthandler.disable()  # a crash is recorded with its episode, and there may be thousands
    with suppress(EOFError, BrokenPipeError), replies:  # which end it once the tournament is gone
        lineup = Lineup(pickle.load(requests), clock, folder)
        with suppress(OSError):  # so that nothing is left behind if the whole tournament is killed
            Path(dials_file).unlink()
            folder.rmdir()
        gc.freeze()  # or a collection, which walks all of numba, would land in some agent's time
        replies.write(b"\n" + READY)
        while True:
            replies.flush()
            function, *arguments = pickle.load(requests)
            try:
                reply = function(lineup, *arguments)
            except Exception as error:
                error.add_note(f"In a worker: {traceback.format_exc()}")
                reply = error
            clock.stop()
            pickle.dump(reply, replies)
