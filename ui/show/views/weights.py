"""A linear learner's weights as bars, against its threshold."""

import numpy as np
from numpy.typing import NDArray

from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.theme import BLUE, DIM, GOLD, GREEN, ICE, LINE, ORANGE, WHITE, Skin, mix
from teachgym.ui.show.views import marks
from teachgym.ui.show.views.marks import Frame

_MOST_BARS = 128
_ON = Skin((255, 226, 140), (226, 150, 30), GOLD, edge_width=0)
_OFF = Skin((120, 176, 255), (44, 88, 210), BLUE, edge_width=0)


def draw(canvas: Canvas, box: Box, frame: Frame) -> None:
    snapshot, weights = frame.snapshot, frame.snapshot.weights
    assert weights is not None
    vector = _latest_vector(snapshot, len(weights.now))
    features = np.sort(np.argsort(-abs(weights.now), kind="stable")[:_MOST_BARS])
    values = (weights.before + (weights.now - weights.before) * frame.faded)[features]
    low = min(weights.now.min(), weights.before.min(), weights.threshold, 0)
    high = max(weights.now.max(), weights.before.max(), weights.threshold, low + 1)
    footer, box = box.cut_bottom(18, 4)
    top, box = box.cut_top(24, 30)
    names, box = box.cut_bottom(20, 4)
    switches, box = box.cut_bottom(18, 22 if low < 0 else 6)
    step = box.w / len(features)

    def height_of(value: float) -> float:
        """Weights double and halve, so a square root keeps the small ones visible."""
        bottom, ceiling, there = (np.sign(v) * np.sqrt(abs(v)) for v in (low, high, value))
        return float(box.bottom - box.h * (there - bottom) / (ceiling - bottom))

    zero, threshold = height_of(0), height_of(weights.threshold)
    for dash in range(int(box.w / 14)):
        canvas.fill(Box(box.x + 14 * dash, threshold - 1, 8, 2), mix(LINE, ORANGE, 0.8))
    every = int(np.ceil(34 / step))
    for rank, (feature, value) in enumerate(zip(features.tolist(), values.tolist(), strict=True)):
        x, y, on = box.x + (rank + 0.5) * step, height_of(value), bool(vector[feature])
        bar = Box.around((x, (y + zero) / 2), min(step * 0.72, 70), max(abs(zero - y), 2))
        if step >= 24:
            canvas.plate(bar, _ON if on else _OFF, 4)
        else:
            canvas.fill(bar, GOLD if on else BLUE)
        if step >= 40:
            reading = Box.around((x, y + (12 if value < 0 else -12)), step, 20)
            canvas.text(f"{weights.now[feature]:.3g}", reading, 16, WHITE, "bold", CENTRE)
        if on:
            canvas.text("▲", Box.around((x, switches.centre[1]), step, 18), min(step, 14), GOLD, align=CENTRE)
        if rank % every == 0:
            canvas.text(f"v{feature + 1}", Box.around((x, names.centre[1]), step * every, 18), 14, DIM, align=CENTRE)
    canvas.fill(Box(box.x, zero, box.w, 1), ICE)
    title, total = top.columns(2, 12)
    heading = "views.largest_weights" if len(features) < len(weights.now) else "views.weights"
    words = phrase(heading, owner=weights.owner, count=len(features), total=len(weights.now))
    canvas.text(words, title, 16, WHITE, "bold")
    if snapshot.moves:
        before, now = f"{vector @ weights.before:.3g}", f"{vector @ weights.now:.3g}"
        change = "views.weights_kept" if np.array_equal(weights.before, weights.now) else "views.weights_changed"
        canvas.text(phrase(change, before=before, now=now), total, 16, GREEN, align=RIGHT_EDGE)
    entries = [
        ("▲", GOLD, phrase("views.feature_on")),
        ("╌", ORANGE, phrase("views.threshold", threshold=f"{weights.threshold:.3g}")),
        ("▮", BLUE, phrase("views.square_root")),
    ]
    marks.legend(canvas, footer, entries)


def _latest_vector(snapshot: Snapshot, size: int) -> NDArray[np.float64]:
    features, vector = snapshot.concepts.features, np.zeros(size)
    if snapshot.moves and features is not None and features.shape[1] == size:
        vector[:] = features[snapshot.moves[-1].instance]
    elif snapshot.moves:
        vector[snapshot.moves[-1].instance] = 1
    return vector
