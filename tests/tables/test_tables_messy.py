"""Whatever is done to a table's file, the class stays the same or the reader says what is wrong."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest

from teachgym.errors import InputError
from teachgym.scenario import load_class

SAMPLES = Path(__file__).parents[1] / "samples" / "tables"
SPELLINGS = [("1", "0"), ("yes", "no"), ("true", "false"), ("y", "n"), ("t", "f"), ("1.0", "0.0"), ("x", ""), ("1", "")]
NAMES = ["cat", "sea lion", "café", "owl, barn", "b", "x", "no. 5", "h1", "h2", 'the "big" one', "AB", "N", "sum"]
HEADINGS = ["fur", "lays eggs", "a", "x", "y", "n", "größe", "2019", "t", "is it red?", "v1", "wet; cold"]
CATEGORIES = [["blue", "green", "red"], ["2", "4", "6"]]
CODES = [[*"bnwy"], [*"bfx"], [*"fy"], [*"nt"], [*"fm"], [*"abc"], ["high", "low", "no"], [*"012"], ["-1", "1"]]


def drawn_table(rng, plain):
    """Cells, and the matrix that they stand for. A `plain` table leaves nothing in doubt."""
    height, yes_no = rng.randint(6 if plain else 2, 12), rng.choice(SPELLINGS)
    columns, instances = [], []
    for _ in range(rng.randint(3 if plain else 2, 6)):
        answers = [rng.random() < 0.5 for _ in range(height)]
        columns.append([yes_no[not answer] for answer in answers])
        instances.append(answers)
    if height > 5 and rng.random() < 0.4:
        choices = rng.choice(CATEGORIES if plain else CATEGORIES + CODES)
        values = rng.sample(choices + rng.choices(choices, k=height - len(choices)), height)
        columns.append(values)
        instances += [[value == one for value in values] for one in sorted(set(values))]
    rows = [[rng.choice([cell, cell.upper(), cell.title()]) for cell in row] for row in zip(*columns, strict=True)]
    named, headed = plain or rng.random() < 0.6, plain or rng.random() < 0.6
    if named:
        rows = [[name, *row] for name, row in zip(rng.sample(NAMES[:-1], height), rows, strict=True)]
    if headed:
        rows.insert(0, [rng.choice(["name", "animal", ""])] * named + rng.sample(HEADINGS, len(columns)))
    return rows, np.array(instances).T, headed


def saved(rng, rows, headed):
    def sometimes():
        return rng.random() < 0.25

    width = len(rows[0])
    if sometimes():
        rows = [[" " * rng.randint(0, 1) + cell + " " * rng.randint(0, 2) for cell in row] for row in rows]
    if sometimes():
        rows.insert(rng.randrange(len(rows) + 1), [])
    if sometimes() and headed:
        rows = [["Animals of the world", *[""] * (width - 1) * sometimes()], *[[]] * sometimes(), *rows]
    if sometimes():
        rows = [*rows, [], ["Source: a survey", *[""] * (width - 1) * sometimes()]]
    if sometimes():
        rows = [[*row, ""] if row else row for row in rows]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if sometimes() else csv.QUOTE_MINIMAL
    ends = rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=rng.choice(",;\t"), lineterminator=ends, quoting=quoting).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def test_a_table_with_a_header_and_names_is_read_however_it_is_saved(tmp_path):
    for seed in range(300):
        rng = random.Random(seed)
        rows, matrix, headed = drawn_table(rng, plain=True)
        names = [row[0] for row in rows[1:]]
        (tmp_path / "t").write_bytes(saved(rng, rows, headed))
        concepts = load_class(tmp_path / "t")
        assert (list(concepts.names), concepts.matrix.tolist()) == (names, matrix.tolist()), seed


def test_a_table_that_leaves_things_out_is_read_rightly_or_refused_with_an_option(tmp_path):
    read = 0
    for seed in range(1500):
        rng = random.Random(seed)
        rows, matrix, headed = drawn_table(rng, plain=False)
        (tmp_path / "t").write_bytes(saved(rng, rows, headed))
        try:
            outcome = load_class(tmp_path / "t").matrix.tolist()
        except InputError as error:
            outcome = str(error)
        assert outcome == matrix.tolist() or "(--" in outcome, seed
        read += outcome == matrix.tolist()
    assert read > 1300


@pytest.mark.parametrize("sample", ["pets.csv", "marks.csv", "bits.csv", "pets.cxt", "boats.arff"])
def test_a_damaged_file_gives_a_class_or_a_message(tmp_path, sample):
    original = (SAMPLES / sample).read_bytes()
    pieces = [*b'",;\t\n\r #?-.01xX9\x00\xff\x1b', *original]
    outcomes = set()
    for seed in range(250):
        rng = random.Random(seed)
        data = bytearray(original)
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 3, 20, 500])] = rng.choices(pieces, k=rng.choice([0, 1, 1, 2, 5]))
        (tmp_path / sample).write_bytes(data)
        options = rng.choice(OPTIONS) | rng.choice(OPTIONS)
        try:
            outcomes.add(type(load_class(tmp_path / sample, **options)).__name__)
        except InputError:
            outcomes.add("message")
    assert outcomes == {"ConceptClass", "message"}


OPTIONS = [
    *[{}] * 12,
    *({"missing": rule} for rule in ("no", "yes", "category", "drop-rows", "drop-columns")),
    *({"header": header} for header in (True, False)),
    *({"names": names} for names in (True, False, 2)),
    {"drop": 1},
    {"categories": [1, 2]},
    {"skip": 1},
    {"delimiter": " "},
    {"transpose": True},
]
