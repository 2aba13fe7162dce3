from pathlib import Path

import pytest

from teachgym.errors import InputError
from teachgym.scenario import load_class

BOATS = Path(__file__).parents[1] / "samples" / "tables" / "boats.arff"


@pytest.fixture
def read(tmp_path):
    def read(attributes, data, **options):
        declared = "".join(f"@attribute {attribute}\n" for attribute in attributes)
        (tmp_path / "t").write_text(f"@relation a few things\n{declared}@data\n{data}", encoding="utf-8")
        concepts = load_class(tmp_path / "t", **options)
        return list(concepts.instance_names), concepts.matrix.astype(int).tolist()

    return read


def test_the_sample():
    boats = load_class(BOATS)
    assert boats.names == ("Sea Hare", "Möwe", "Puffin", "Tern", "Old 'Un")
    assert " ".join(boats.instance_names) == (
        "sails hull=f hull=x masts=0 masts=1 masts=2 made of=fibre glass made of=steel made of=wood"
    )
    rows = ["".join(map(str, row)) for row in boats.matrix.astype(int)]
    assert rows == ["101001001", "010100010", "110010100", "101010001", "001100010"]


def test_what_a_sparse_row_leaves_out_is_a_zero_or_the_first_value(read):
    assert read(["a numeric", "b {y,n}"], "{0 1}\n{1 n}\n{}\n") == (["a", "b"], [[1, 1], [0, 0], [0, 1]])


def test_a_nominal_first_attribute_names_the_rows_only_if_it_has_a_value_for_nearly_each(read):
    assert read(["size {s,m,big}", "a {0,1}"], "s,1\nm,0\nbig,1\ns,0\n")[0] == ["size=big", "size=m", "size=s", "a"]
    assert read(["kind {ash,elm,oak}", "a {+,-}"], "ash,+\nelm,-\noak,+\n") == (["a"], [[1], [0], [1]])


def test_the_options_apply(read):
    attributes = ["'due date' date 'yyyy-MM-dd'", "milk { t}", "eggs { t}"]
    data = "2020-01-31,t,?\n2021-05-01,?,t\n" * 300
    assert read(attributes, data, drop=1, missing="no") == (["milk", "eggs"], [[1, 0], [0, 1]] * 300)


@pytest.mark.parametrize(
    ("attributes", "data", "message"),
    [
        (["a {y,n}"], "y\n5%\n", "5% not found .* line 5"),
        (["a {y,n}", "b {y,n}"], "y\n", "line 5"),
        (["a {y,n}", "b {y,n}"], "y,n\nn,?\n", r"row 2, column 'b' holds '\?'"),
        (["a integer"], "1\n0.5\n1.5\n", "holds measurements"),
        (["a {" + "p," * 60 + "new york}"], "new york\n", "cannot be read as ARFF"),
        (["a string"], "'\\q'\n", "cannot be read as ARFF"),
        (["a {y,n}"], "", "at least one row"),
        ([], "y\n", "cannot be read as ARFF"),
    ],
)
def test_a_file_is_refused_with_the_cause(read, attributes, data, message):
    with pytest.raises(InputError, match=message):
        read(attributes, data)
