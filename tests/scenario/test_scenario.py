import dataclasses
import pickle
import random
import shutil

import pytest
from pydantic import BaseModel, ConfigDict

from teachgym.errors import InputError
from teachgym.files.toml import read_toml
from teachgym.scenario import BUILTIN, builtin_scenarios, load_class, load_scenario
from teachgym.tables import TableOptions
from teachgym.ui.source import SourceOptions

PAIRS = '[concepts]\nfamily = "subsets"\ninstances = ["A", "B", "C", "D"]\nsize = 2\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **options):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return load_scenario(tmp_path / "mine.toml", **options)

    return load


def members(concepts):
    names = concepts.instance_names
    return ["".join(name for name, yes in zip(names, row, strict=True) if yes) for row in concepts.matrix]


@pytest.mark.parametrize("name", builtin_scenarios())
def test_a_builtin_scenario_is_complete_and_can_be_copied(name, tmp_path):
    scenario = load_scenario(name)
    assert (scenario.name, scenario.title, scenario.files) == (name, builtin_scenarios()[name], ())
    assert scenario.description
    assert scenario.k > 0
    assert scenario.view == "table" or scenario.concepts.features is not None
    assert list(pickle.loads(pickle.dumps(scenario)).concepts.names) == list(scenario.concepts.names)
    for file in BUILTIN.glob(f"{name}.*"):
        shutil.copy(file, tmp_path)
    copied = load_scenario(tmp_path / f"{name}.toml")
    assert copied.concepts.digest == scenario.concepts.digest
    assert set(copied.files) == set(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "rows", "k", "right"),
    [
        ("millionaire", "A B C D", 1, "1988"),
        ("millionaire-2", "AB AC AD BC BD CD", 1, "Montreal Calgary"),
        (
            "millionaire-general",
            " A B AB C AC BC ABC D AD BD ABD CD ACD BCD ABCD",
            2,
            "Maple tea Maple butter Maple dressing Maple mustard",
        ),
        ("subset-trap", "ABC AC A BC B", 1, "Saturn Uranus Jupiter"),
        ("white-lie", "ABCDE BCDE AB AC AD AE", 1, "Horse Whale Bat Platypus Pangolin"),
    ],
)
def test_the_target_of_a_quiz_is_its_right_answers(name, rows, k, right):
    scenario = load_scenario(name)
    assert (members(scenario.concepts), scenario.k) == (rows.split(" "), k)
    target = members(scenario.concepts)[scenario.target]
    assert " ".join(scenario.quiz.answers[instance] for instance in target) == right


def test_the_weighted_case_on_two_bits():
    concepts = load_class("two-bits")
    errors = {name: concepts.error(concepts.matrix[concepts.row(name)], "xor") for name in ("x1", "or", "equivalence")}
    assert (concepts.n_concepts, errors) == (10, {"x1": 0.5, "or": 0, "equivalence": 1})


@pytest.mark.parametrize(
    "rows",
    ['{ p = ["A", "C"], q = [] }', '{ p = "AC", q = "" }', '["101", "000"]', "[[1, 0, 1], [false, false, false]]"],
)
def test_rows_written_out(load, rows):
    assert members(load(f'[concepts]\ninstances = ["A", "B", "C"]\nrows = {rows}').concepts) == ["AC", ""]


def test_weights_and_features_go_with_any_class(load):
    scenario = load(
        f'target = "random"\nview = "line"\n{PAIRS}weights = {{ D = 4, A = 1, B = 2, C = 3 }}\n'
        "features = [[0], [1], [2], [5]]"
    )
    assert scenario.concepts.units.tolist() == [1, 2, 3, 4]
    assert scenario.concepts.features.ravel().tolist() == [0, 1, 2, 5]
    assert (scenario.title, scenario.target, scenario.view, scenario.concepts.names[0]) == ("mine", None, "line", "AB")


def test_a_table_lies_beside_its_scenario_and_arguments_override_its_options(load, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "t.csv").write_text("name,A,B,kg\np,1,?,0.5\nq,0,1,2.5\n")
    text = "[concepts]\ntable = 'data\\t.csv'\ndrop = ['kg']\nmissing = 'no'"
    assert members(load(text).concepts) == ["A", "B"]
    assert members(load(text, missing="yes", header=None).concepts) == ["AB", "B"]
    assert "read 1 missing value as no" in load(text).reading


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(load, encoding):
    assert load(f'title = "Café \u2013 5 €"\n{PAIRS}'.replace("\n", "\r\n"), encoding).title == "Café \u2013 5 €"


def test_text_is_plain_text(load):
    scenario = load(
        f'title = "\\u001b[2Jhi"\n{PAIRS}[quiz]\nquestion = "?"\nanswers = {{ A = 2, B = 7, C = 9, D = 1.5 }}'
    )
    assert (scenario.title, scenario.quiz.answers) == ("hi", {"A": "2", "B": "7", "C": "9", "D": "1.5"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the field 'concepts' is missing"),
        (f"traget = 1\n{PAIRS}", "unknown field 'traget': did you mean 'target'"),
        (PAIRS.replace("concepts", "concept"), "did you mean 'concepts'"),
        (PAIRS.replace("size", "sise"), "unknown field 'concepts.sise': did you mean 'size'"),
        (PAIRS.replace("family", "famly"), "unknown field 'concepts.famly': did you mean 'family'"),
        (PAIRS + "k = 2", r"k goes above \[concepts\]"),
        (PAIRS.replace("size = 2", ""), "the field 'concepts.size' is missing"),
        (PAIRS.replace("2", '"two"'), "concepts.size must be a valid integer, not 'two'"),
        (PAIRS.replace("subsets", "subset"), "did you mean 'subsets'"),
        (PAIRS + 'table = "t.csv"', "exactly one of family, table and rows"),
        (f"k = -1\n{PAIRS}", "k must be greater than or equal to 0, not -1"),
        (f"k = true\n{PAIRS}", "k must be a valid integer"),
        (f"target = 1.5\n{PAIRS}", "target must be a valid integer or be a valid string"),
        (f'target = "BA"\n{PAIRS}', "unknown target 'BA'"),
        (f"target = 6\n{PAIRS}", "at most 5"),
        (f'view = "pie"\n{PAIRS}', "view must be 'table'"),
        (f'view = "circle"\n{PAIRS}', "the view 'circle' needs concepts.features"),
        (PAIRS + "weights = [1, nan, 1, 1]", "instance 1 has nan"),
        (PAIRS + 'weights = [1, "x", 1, 1]', r"concepts.weights\[1\] must be a valid number"),
        (PAIRS + "weights = { A = 1 }", "concepts.weights has nothing for B, C, D"),
        (PAIRS + '[quiz]\nquestoin = "?"\nanswers = {}', "'quiz.questoin': did you mean 'question'"),
        (PAIRS + '[quiz]\nquestion = "?"\nanswers = { E = "e" }', "unknown instance in quiz.answers, 'E'"),
        ("[concepts]\nrows = [[1, 0], [1]]", "row 1: it has 1 cell for 2 instances"),
        ("[concepts]\nrows = [[1, 2]]", "holds 2"),
        ('[concepts]\ninstances = ["sun"]\nrows = { p = ["son"] }', "row 'p': .*did you mean 'sun'"),
        ('[concepts]\nfamily = "monomials"\nn = 40', "the limit is 2\\^30"),
        ('[concepts]\ntable = "absent.csv"', "cannot read .*absent.csv"),
        ('[concepts]\ntable = "C:\\Users\\t.csv"', "write a path with /"),
        ("title = \u201cPairs\u201d", "straight quotes"),
        ("k = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_file_names_itself_and_the_cause(load, text, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        load(text)


def test_an_unknown_name_or_a_misplaced_option():
    with pytest.raises(InputError, match="did you mean 'white-lie'"):
        load_scenario("white_lie")
    with pytest.raises(InputError, match="option drop does not apply"):
        load_scenario("white-lie", drop="A")


def test_a_damaged_file_gives_a_scenario_or_a_message(load):
    texts = [path.read_text(encoding="utf-8") for path in sorted(BUILTIN.glob("*.toml"))]
    values = ["0", "-1", "3", "1.5", "nan", "true", '""', '"A"', "[]", "[[]]", "[1]", '["A"]', "{}", "{ A = [] }"]
    values += ["2024-01-31", "10000000000000000000000", '"\\u0000"', "[{}]", "[[1], [1, 2]]"]
    keys = sorted({line.split(" = ")[0] for text in texts for line in text.splitlines() if " = " in line})
    refused = 0
    for seed in range(500):
        rng = random.Random(seed)
        lines = rng.choice(texts).splitlines()
        at = rng.randrange(len(lines))
        key = rng.choice([lines[at].split(" = ")[0]] * 2 + [rng.choice(keys)])
        lines[at : at + 1] = rng.choice([[f"{key} = {rng.choice(values)}"]] * 5 + [[]])
        try:
            load("\n".join(lines))
        except InputError:
            refused += 1
    assert 0 < refused < 500


def test_a_misspelt_field_is_found_in_a_list_of_sections(tmp_path):
    class Entry(BaseModel):
        model_config = ConfigDict(extra="forbid")
        agent: str

    class League(BaseModel):
        entries: list[str | Entry]

    (tmp_path / "league.toml").write_text('entries = ["greedy", { agnet = "random" }]')
    with pytest.raises(InputError, match=r"unknown field 'entries\[1\].agnet': did you mean 'agent'"):
        read_toml(tmp_path / "league.toml", League)


def test_every_table_option_has_a_flag():
    flags, options = {field.name for field in dataclasses.fields(SourceOptions)}, set(TableOptions.model_fields)
    assert flags - options == {"target", "k", "max_lies", "allowed", "held_out"}
    assert options <= flags
