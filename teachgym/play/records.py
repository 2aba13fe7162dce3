"""Recorded episodes: one JSON file that holds the class too, so that it replays anywhere."""

import base64
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from teachgym.concepts import ConceptClass, check_size
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, whole_number
from teachgym.families import View
from teachgym.files.text import read_text
from teachgym.files.toml import validated
from teachgym.rules.episode import Episode
from teachgym.scenario import Quiz, Scenario
from teachgym.scenario.setting import MAX_TURNS, setting
from teachgym.storage import check_version, replacing

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Record:
    """`teacher` and `learner` are labels only: nothing is ever built from them."""

    scenario: Scenario
    teacher: str | None
    learner: str
    episodes: tuple[Episode, ...]


class _RecordFile(BaseModel):
    format: Literal["teachgym record"]
    version: int
    name: str
    title: str
    description: str
    k: NonNegativeInt
    target: NonNegativeInt | tuple[bool, ...] | None
    allowed: tuple[bool, ...] | None = None  # version 1 has none
    max_lies: NonNegativeInt | None
    view: View
    quiz: Quiz | None
    teacher: str | None
    learner: str
    episodes: list[Episode]
    names: list[str]
    instance_names: list[str]
    units: list[NonNegativeInt]
    features: list[list[float]] | None
    cells: str  # row after row, a bit a cell, in base 64


def save_record(record: Record, path: str | os.PathLike[str]) -> None:
    scenario, concepts = record.scenario, record.scenario.concepts
    file = _RecordFile(
        format="teachgym record",
        version=FORMAT_VERSION,
        **{name: getattr(scenario, name) for name in _SCENARIO_FIELDS},
        teacher=record.teacher,
        learner=record.learner,
        episodes=list(record.episodes),
        names=list(concepts.names),
        instance_names=list(concepts.instance_names),
        units=concepts.units.tolist(),
        features=None if concepts.features is None else concepts.features.tolist(),
        cells=base64.b64encode(np.packbits(concepts.matrix).data).decode(),
    )
    with replacing(path) as scratch:
        scratch.write_text(file.model_dump_json() + "\n", encoding="utf-8")


def load_record(path: str | os.PathLike[str]) -> Record:
    text = read_text(path)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a teachgym record: {error}") from None
    check_version(Path(path), "record", fields.get("version") if isinstance(fields, dict) else None, FORMAT_VERSION)
    try:
        file = validated(_RecordFile, fields)
        scenario = Scenario(concepts=_concepts(file), **{name: getattr(file, name) for name in _SCENARIO_FIELDS})
        scenario = setting(scenario, k=whole_number("k", file.k, 0, MAX_TURNS))
        for episode in file.episodes:
            _check_episode(episode, scenario.concepts)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    return Record(scenario, file.teacher, file.learner, tuple(file.episodes))


_SCENARIO_FIELDS = ("name", "title", "description", "k", "target", "allowed", "max_lies", "view", "quiz")


def _concepts(file: _RecordFile) -> ConceptClass:
    rows, instances = len(file.names), len(file.instance_names)
    check_size(rows, instances)
    packed = np.frombuffer(base64.b64decode(file.cells, validate=True), np.uint8)
    if len(packed) != (rows * instances + 7) // 8:
        raise InputError(f"cells does not hold {rows} x {instances} bits")
    matrix = np.unpackbits(packed, count=rows * instances).view(bool).reshape(rows, instances)
    return ConceptClass(
        matrix, file.units, names=file.names, instance_names=file.instance_names, features=file.features
    )


def _check_episode(episode: Episode, concepts: ConceptClass) -> None:
    if episode.target is None or episode.error is None or not episode.over:
        raise InputError("an episode is unfinished")
    concepts.resolve(episode.target)
    answer = episode.answer
    if answer is not None and (len(answer) != concepts.n_instances or not all(0 <= yes <= 1 for yes in answer)):
        raise InputError(f"an answer needs a label, or a chance of yes, for each of {concepts.n_instances} instances")
    if not VersionSpace(concepts, episode.examples) and episode.answer is None and not episode.forfeit:
        raise InputError("no concept fits an episode's examples")
