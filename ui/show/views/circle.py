"""Instances around a circle, with a ring each for the vote, the answer and the target."""

import math

import numpy as np

from teachgym.ui.show.language import phrase
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas, polar
from teachgym.ui.show.paint.theme import DIM, ICE, LINE, flat, outline
from teachgym.ui.show.views import marks
from teachgym.ui.show.views.marks import EMPTY, Frame

MOST_INSTANCES = 360


def draw(canvas: Canvas, box: Box, frame: Frame) -> None:
    concepts, n = frame.snapshot.concepts, frame.snapshot.concepts.n_instances
    features = concepts.features
    order = np.arange(n)
    if features is not None and features.shape[1] == 2:
        order = (np.arctan2(features[:, 1], features[:, 0]) % math.tau).argsort(kind="stable")
    box = marks.key(canvas, box, frame, (phrase("views.outer_ring"), phrase("views.middle_ring")))
    centre, radius, step = box.centre, min(box.w, box.h) / 2 - 36, math.tau / n
    gap = min(0.012, step / 6)
    for rank, share in enumerate(marks.votes(frame)[order].tolist()):
        start = (rank - 0.5) * step
        canvas.band(centre, radius * 0.34, radius * 0.62, start + gap, start + step - gap, marks.vote_colour(share))
    for lane, inner in zip(marks.lanes(frame), (0.79, 0.67), strict=False):
        ring = centre, radius * inner, radius * (inner + 0.08)
        canvas.band(*ring, 0, math.tau, EMPTY)
        for first, end in marks.runs(lane.labels[order]):
            canvas.band(*ring, (first - 0.5) * step, (end - 0.5) * step, lane.colour)
    canvas.disc(centre, 2 * radius + 2, outline(LINE))
    spacing = radius * step
    every, outside = math.ceil(34 / spacing), {}
    lied_about = {move.instance for move in frame.snapshot.lies}
    for rank, instance in enumerate(order.tolist()):
        frame.places[instance] = place = Box.around(polar(centre, radius, rank * step), min(spacing * 0.8, 36))
        canvas.disc(place.centre, min(spacing * 0.6, 9), flat(ICE))
        # A lie's tag is wider than a name, so it stands further out at the sides.
        reach = radius + 27 + 7 * abs(math.cos(rank * step)) * (instance in lied_about)
        outside[instance] = polar(centre, reach, rank * step)
        if rank % every == 0 and rank + every <= n and instance not in lied_about:
            name = Box.around(outside[instance], 28, 16)
            canvas.text(concepts.instance_names[instance], name, 13, DIM, align=CENTRE)
    marks.examples(canvas, frame, min(max(spacing * 0.7, 15), 24), outside)
