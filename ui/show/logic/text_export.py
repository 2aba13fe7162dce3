"""The text that is kept with the show's data, gathered so that a translator has everything in one file."""

import json
from collections.abc import Iterator
from pathlib import Path

from teachgym.errors import InputError
from teachgym.registry import registered_agents, summary_of
from teachgym.scenario import builtin_scenarios, load_scenario
from teachgym.storage import replacing
from teachgym.ui.show.language import ENGLISH
from teachgym.ui.show.logic.levels import PICTURED, level_key, load_levels
from teachgym.ui.show.logic.questions import TIERS, load_questions

_HEADING = "\n# The levels, scenes, quiz questions and agents. Keep the English on the left as it is.\n[material]\n"


def save_all_text(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may hold somebody's translation: give a new name")
    # A JSON string is a TOML string too.
    texts = [json.dumps(text, ensure_ascii=False) for text in dict.fromkeys(_material()) if any(map(str.isalpha, text))]
    material = "".join(f"{text} = {text}\n" for text in texts)
    with replacing(path) as scratch:
        scratch.write_text(ENGLISH.read_text("utf-8") + _HEADING + material, "utf-8")


def _material() -> Iterator[str]:
    for scenario in [*load_levels(), *map(load_scenario, builtin_scenarios())]:
        yield from (scenario.title, scenario.description)
        if scenario.quiz:
            yield from (scenario.quiz.question, *scenario.quiz.answers.values())
        if level_key(scenario.name) in PICTURED:
            yield from (*scenario.concepts.instance_names, *scenario.concepts.names)
    for tier in TIERS:
        for question in load_questions(tier):
            yield from (question.text, *question.answers, question.fact)
    yield from map(summary_of, registered_agents())
