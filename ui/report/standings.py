"""Standings in words, for the terminal and the report alike."""

from collections import Counter

from teachgym.messages import counted, listing
from teachgym.play.breaches import Side
from teachgym.tournament.results import Results
from teachgym.tournament.standings import Interval, Standing

_SHORT = {"Mean error": "Error", "Behind the first": "Behind (95%)", "Lie rate": "Lies", "Time a move": "A move"}


def ranked_sides(results: Results) -> list[Side]:
    """The side whose game it is comes first."""
    sides = [Side.TEACHER, Side.LEARNER] if results.layout.game == "teach" else [Side.LEARNER, Side.TEACHER]
    return [side for side in sides if results.standings(side)]


def summary(results: Results) -> str:
    layout = results.layout
    sides = " and ".join(counted(len(layout.labels(side)), side.name.lower()) for side in ranked_sides(results))
    return (
        f"{layout.game.capitalize()}: {sides} on {counted(len(layout.events), 'scenario')}. "
        f"{counted(layout.n_episodes, 'episode')}, {layout.episodes:,} for each pairing and k, from seed {layout.seed}."
    )


def standings_table(results: Results, side: Side, narrow: bool = False) -> list[dict[str, str]]:
    """Each row's cells, by header. A `narrow` table fits 80 columns: of the intervals, it keeps that of the gap."""
    teaching, headers = results.layout.game == "teach", _SHORT if narrow else {}
    shown = {"Regret": teaching, "Lie rate": teaching and side is Side.TEACHER, "95% interval": not narrow}
    rows = (_cells(standing, side, narrow) for standing in results.standings(side))
    return [{headers.get(name, name): cell for name, cell in row.items() if shown.get(name, True)} for row in rows]


def _cells(standing: Standing, side: Side, narrow: bool) -> dict[str, str]:
    error, gap = standing.expected_error, standing.behind
    exact, places = error is not None and error.low == error.high, f"{standing.rank}-{standing.last_rank}"
    behind = _range(gap, "+").replace(" to ", "..") if narrow else _range(gap, "+")
    if gap and gap.low < gap.high and not narrow:
        behind = f"{number(gap.estimate, '+')} ({behind})"
    return {
        "Rank": str(standing.rank) if not standing.tied_with else places if narrow else f"{places} tied",
        side.name.capitalize(): standing.label + "".join(f" ({breach})" for breach in standing.breaches),
        "Mean error": _range(error) if exact or error is None else number(error.estimate),
        "95% interval": "" if exact else _range(error),
        "Behind the first": behind,
        "Regret": number(standing.regret) + ("*" if 0 < standing.regret_episodes < standing.episodes else ""),
        "Lie rate": "" if standing.lie_rate is None else f"{standing.lie_rate:.1%}",
        "Time a move": _duration(standing.seconds_per_move),
        "Forfeits": f"{standing.forfeits:,}",
    }


def notes(results: Results) -> list[str]:
    """What a reader must know about these standings in particular."""
    layout, lines = results.layout, []
    for side in ranked_sides(results):
        standings, kind = results.standings(side), side.name.lower()
        lines += _ties(standings, kind) + _forfeits(results, side)
        if left_out := layout.n_episodes // len(standings) - standings[0].episodes:
            lines.append(
                f"Each {kind}'s means leave out the same {counted(left_out, 'episode')}, where an opponent forfeited."
            )
    if any(0 < standing.regret_episodes < standing.episodes for standing in (*results.teachers, *results.learners)):
        lines.append("* Regret covers only the episodes whose optimum is proven.")
    intervals = (standing.expected_error for standing in (*results.teachers, *results.learners))
    if any(interval and interval.low == interval.high for interval in intervals):
        lines.append(
            "= marks an exact figure: every target was played, and the agents declare that they are deterministic."
        )
    return lines + _caveats(results)


def _caveats(results: Results) -> list[str]:
    """Where an agent broke the contract, or a search fell short of a proof."""
    layout, lines, unproven = results.layout, [], Counter[str]()
    for pairing, result in results.pairings.items():
        teacher, learner = layout.teachers[pairing.teacher], layout.learners[pairing.learner]
        lines += [breach.about(teacher if breach.side is Side.TEACHER else learner) for breach in result.breaches]
        unproven[teacher] += result.unproven
        if result.used_worst_case_fallback:
            lines.append(
                f"{teacher} cannot be exact against {learner}, "
                "so there it shows the lesson that is best for the worst case."
            )
        if result.beat_optimum:
            lines.append(f"{learner} did better than a search had found possible, so regret against it is left out.")
    return sorted(set(lines)) + [
        f"In {counted(count, 'episode')}, {teacher} played its best lesson so far, which is not proven optimal."
        for teacher, count in unproven.items()
        if count
    ]


def number(value: float | None, sign: str = "") -> str:
    if value is None:
        return ""
    # A difference that is there must not be printed as none.
    return f"{value:{sign}.1e}" if 1e-11 < abs(value) < 5e-4 else f"{value:{sign}z.3f}"


def _ties(standings: list[Standing], kind: str) -> list[str]:
    """A line for each longest run of neighbours of which no two can be told apart."""
    labels, lines, end = [standing.label for standing in standings], [], 0
    for start in range(len(labels)):
        reached = end = max(end, start + 1)
        while end < len(labels) and set(labels[start:end]) <= set(standings[end].tied_with):
            end += 1
        if end > reached:
            lines.append(f"Tied {kind}s, which these episodes cannot tell apart: {listing(labels[start:end])}.")
    return lines


def _forfeits(results: Results, side: Side) -> list[str]:
    """A line for each entrant that forfeited, with its first reason."""
    reasons: dict[str, str] = {}
    for pairing, result in results.pairings.items():
        for lost in result.forfeits:
            if lost.fault.culprit is side:
                reasons.setdefault(results.layout.labels(side)[pairing.entrant(side)], lost.fault.reason)
    return [
        f"{standing.label} forfeited {counted(standing.forfeits, 'episode')}. The first: {reasons[standing.label]}"
        for standing in results.standings(side)
        if standing.forfeits
    ]


def _range(interval: Interval | None, sign: str = "") -> str:
    if interval is None:
        return ""
    if interval.low == interval.high:
        return f"= {number(interval.estimate, sign)}"
    return f"{interval.low:{sign}z.3f} to {interval.high:{sign}z.3f}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
