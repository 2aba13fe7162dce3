"""Each entrant's worst episodes and forfeits, with the commands that replay them."""

import os
import re
import shlex
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from teachgym.concepts import ConceptClass
from teachgym.messages import counted
from teachgym.play.breaches import Side
from teachgym.play.records import Record, save_record
from teachgym.registry import AgentSpec
from teachgym.tournament.entrants import Entrant
from teachgym.tournament.layout import Pairing
from teachgym.tournament.outcomes import NO_TARGET, WORST_KEPT, Sample
from teachgym.tournament.plan import Plan
from teachgym.tournament.results import Forfeits, Results
from teachgym.tournament.run import REPLAYS
from teachgym.ui.report.standings import number
from teachgym.ui.text import episode_lines

_MOST_LINES = 14


class Exhibit(NamedTuple):
    verdict: str
    place: str
    lines: list[str]
    commands: dict[str, str]  # by what each does
    forfeit: bool = False


class Exhibits:
    def __init__(self, results: Results, plan: Plan) -> None:
        self._results, self._plan, self._layout = results, plan, results.layout
        self._pairings: defaultdict[tuple[Side, str], list[Pairing]] = defaultdict(list)
        for pairing in results.pairings:
            for side in (Side.TEACHER, Side.LEARNER):
                self._pairings[side, self._layout.labels(side)[pairing.entrant(side)]].append(pairing)

    def of(self, side: Side, label: str) -> list[Exhibit]:
        own = {pairing: self._results.pairings[pairing] for pairing in self._pairings[side, label]}
        kinds = defaultdict[object, list[tuple[Pairing, Forfeits]]](list)
        for pairing, result in own.items():
            for lost in result.forfeits:
                if lost.fault.culprit is side:
                    kinds[lost.fault.status].append((pairing, lost))
        played = [(pairing, sample) for pairing in own for sample in own[pairing].worst]
        # Of equal errors, the one after more examples is the worse.
        played.sort(key=lambda item: (-(item[1].episode.error or 0.0), -item[0].k))
        forfeits = [self._forfeit(side, *alike[0], sum(lost.count for _, lost in alike)) for alike in kinds.values()]
        return forfeits + [self._played(side, *one) for one in played[:WORST_KEPT]]

    def _played(self, side: Side, pairing: Pairing, sample: Sample) -> Exhibit:
        scenario = replace(self._plan.stages[pairing.scenario].scenario, k=pairing.k)
        lines = episode_lines(scenario, sample.episode)
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 3 : -1] = [f"  and {len(lines) - _MOST_LINES + 2:,} more"]
        command = self._command(pairing, sample.seed, sample.episode.target)
        commands = {"Replay": command}
        # A user's agent may be edited, or draw numbers that the seed does not reach. A record shows what it did.
        if not command or not all(entrant.builtin for entrant in self._entrants(pairing).values()):
            path = self._results.folder.resolve() / REPLAYS / f"{'-'.join(map(str, (*pairing, sample.number)))}.json"
            path.parent.mkdir(exist_ok=True)
            labels = self._layout.teachers[pairing.teacher] or None, self._layout.learners[pairing.learner]
            save_record(Record(scenario, *labels, (sample.episode,)), path)
            commands = {"Replay": _quoted(["teachgym", "replay", str(path)]), "Play again": command}
        place = self._place(side, pairing, sample.number)
        return Exhibit(f"Error {number(sample.episode.error)}", place, lines, {k: v for k, v in commands.items() if v})

    def _forfeit(self, side: Side, pairing: Pairing, lost: Forfeits, count: int) -> Exhibit:
        command = self._command(pairing, lost.seed, lost.target)
        return Exhibit(
            f"{counted(count, 'episode')} lost: {lost.fault.status.name.lower()}",
            f"The first: {self._place(side, pairing, lost.number)}",
            [lost.fault.reason],
            {"Play again": command} if command else {},
            forfeit=True,
        )

    def _place(self, side: Side, pairing: Pairing, episode: int) -> str:
        other = Side.LEARNER if side is Side.TEACHER else Side.TEACHER
        opponent = self._layout.labels(other)[pairing.entrant(other)]
        against = f", against {opponent}" if opponent else ""
        return f"{self._layout.events[pairing.scenario].label}, k = {pairing.k}{against}, episode {episode}"

    def _entrants(self, pairing: Pairing) -> dict[Side, Entrant]:
        return {side: entrants[pairing.entrant(side)] for side, entrants in self._plan.entrants.items() if entrants}

    def _command(self, pairing: Pairing, seed: int, target: object) -> str:
        """Empty where no command can name the scenario or an agent."""
        stage, game = self._plan.stages[pairing.scenario], self._layout.game
        agents = {side: entrant.text or "" for side, entrant in self._entrants(pairing).items()}
        if stage.source is None or not all(agents.values()):
            return ""
        if self._results.pairings[pairing].used_worst_case_fallback:
            agents[Side.TEACHER] = str(AgentSpec.of(agents[Side.TEACHER]).using(fallback=True))
        words = ["teachgym", "replay", stage.source, "--game", game]
        for side, text in agents.items():
            words += [f"--{side.name.lower()}", text]
        words += ["-k", str(pairing.k)]
        if self._layout.has_target(pairing) and isinstance(target, int) and target != NO_TARGET:
            words += ["--target", _target_word(stage.scenario.concepts, target)]
        if game == "teach" and stage.scenario.max_lies is not None:
            words += ["--max-lies", str(stage.scenario.max_lies)]
        return _quoted([*words, "--seed", str(seed)])


def _target_word(concepts: ConceptClass, row: int) -> str:
    """The row's index, with as many zeros in front as it takes not to be read as another row's name."""
    word = str(row)
    while concepts.names.count(word) > (concepts.names[row] == word):
        word = f"0{word}"
    return word


def _quoted(words: list[str]) -> str:
    return " ".join(map(for_powershell if os.name == "nt" else shlex.quote, words))


def for_powershell(word: str) -> str:
    """Nothing is special within single quotes but a quote, straight or curly, which is doubled."""
    if re.fullmatch(r"[\w.:/\\-]+", word):
        return word
    return "'{}'".format(re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word))
