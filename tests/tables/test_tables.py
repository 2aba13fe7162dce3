import csv
import io
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse

from teachgym.concepts import checks
from teachgym.errors import InputError
from teachgym.files.text import read_lines
from teachgym.scenario import load_class, load_scenario
from teachgym.tables import delimited
from teachgym.tables import grid as grid_module
from teachgym.tables.cells import tidy
from teachgym.tables.grid import Chunk, Grid

SAMPLES = Path(__file__).parents[1] / "samples" / "tables"
PETS = (SAMPLES / "pets.csv").read_text(encoding="utf-8")
CLEAN = "name,a,b,c\np,1,0,1\nq,0,1,1\nr,1,1,0\n"
TREES = "tall,tree,leaf\ny,ash,broad\nn,box,broad\ny,elm,broad\ny,fir,fine\nn,yew,fine\n"
CLEAN_CLASS = "a b c | p:101 q:011 r:110"


def shown(concepts):
    rows = ("".join(map(str, row)) for row in concepts.matrix.astype(int))
    named = (f"{name}:{row}" for name, row in zip(concepts.names, rows, strict=True))
    return " ".join([*concepts.instance_names, "|", *named])


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return shown(load_class(tmp_path / name, **options))

    return read


def test_the_samples():
    pets = load_scenario(SAMPLES / "pets.csv")
    assert shown(pets.concepts) == (
        "fur flies lays eggs legs=0 legs=2 legs=4 legs=6 home=garden home=house home=pond | cat:1000010010 "
        "crème brûlée moth:0110001100 goldfish:0011000001 hen:0110100100 rabbit:1000010100 toad:0010010001"
    )
    assert pets.reading == (
        "6 rows, 6 distinct concepts, 10 instances; names from column 'name'; expanded legs (4), home (3)"
    )
    assert pets.files == (SAMPLES / "pets.csv",)
    assert shown(load_class(SAMPLES / "marks.csv")) == (
        "round red large hollow | ball:1101 brick:0100 dust:0000 moon:1010 tunnel:0011"
    )
    assert shown(load_class(SAMPLES / "bits.csv")) == "c1 c2 c3 c4 | 0:1001 1:0110 2:1100 3:0001 4:1111"
    assert shown(load_class(SAMPLES / "pets.cxt")) == "fur flies | cat:10 café owl:01 cod:00"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "   ").replace("\n", " \n "),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "\xa0, "),
        CLEAN.replace("\n", "\r\r\n") + "\x1a",
        CLEAN.replace(",", ";").replace("0", "0,0").replace("1", "1,0"),
        CLEAN.replace("1", "1.000000000000000000e+00"),
        CLEAN.replace("1", "WAHR").replace("0", "FALSCH"),
        CLEAN.replace("1", "✓").replace("0", "✗"),
        CLEAN.replace("1", "✔️").replace("0", "x"),
        CLEAN.replace("1", "+").replace("0", "-"),
        CLEAN.replace("1", "X").replace("0", "."),
        CLEAN.replace("1", "Yes.").replace("0", "no"),
        CLEAN.replace("p,", "\x1b[31mp\x1b[0m,"),
        CLEAN.removeprefix("name"),
        CLEAN.removeprefix("name,"),
        "name,a,b,c\np,x,,x\nq,,x,x\nr,x,x\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Animals, by trait\n\n" + CLEAN,
        "Exported,2024-01-31,,\n,,,\n" + CLEAN,
        "# one, two, three, four, five\n# six\n" + CLEAN + "# the end\n",
        ",Body,,Habits\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace("\n", "\n,(y/n),(y/n),-\n", 1),
        CLEAN.replace("q,", "name,a,b,c\nq,"),
        CLEAN + "Total,2,2,2\n",
        CLEAN + ",2,2,2\n",
        CLEAN + ",,,\n,,,\nSource: a survey,,,\n",
        ",,,,\n" + "".join(f",{line}\n" for line in CLEAN.split()),
        ",name,a,b,c\n0,p,1,0,1\n1,q,0,1,1\n2,r,1,1,0\n",
        "a,b,Name,c\n1,0,p,1\n0,1,q,1\n1,1,r,0\n",
    ],
)
def test_another_way_to_write_the_same_table(read, text):
    assert read(text) == CLEAN_CLASS


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x,y,n\n1,0,1\n0,0,1\n", {}, "x y n | 0:101 1:001"),
        ("0,1,2\n1,0,1\n0,0,1\n", {}, "0 1 2 | 0:101 1:001"),
        (",0,1\n0,1,0\n1,0,0\n2,1,1\n", {}, "0 1 | 0:10 1:00 2:11"),
        ("# a,b\n1,0\n0,1\n", {}, "a b | 0:10 1:01"),
        ("p,1,0\nq,0,1\n", {}, "c2 c3 | p:10 q:01"),
        ("name,a\nx,1\ny,0\n", {}, "a | x:1 y:0"),
        ("has name,a\nY,1\ny,0\nn,0\nn,1\n", {}, "has name a | 0:11 1:10 2:00 3:01"),
        ("f,00,01,10,11\nxor,0,1,1,0\nor,0,1,1,1\n", {}, "00 01 10 11 | xor:0110 or:0111"),
        ("1,0,1\n", {}, "c1 c2 c3 | 0:101"),
        ("p,,,x\nq,x,,\n", {}, "c2 c3 c4 | p:001 q:100"),
        ("name,a,b\np,x,\nq,x,\nsum,,\n", {}, "a b | p:10 q:10 sum:00"),
        ("name,a,b\nNA,1,0\n#1,0,1\n,1,1\n", {}, "a b | NA:10 #1:01 2:11"),
        ('name,"a\nlong, heading",b\np,1,0\nq,0,1\n', {}, "a long, heading b | p:10 q:01"),
        ("sky,hot\nSun,y\nsun,n\nrain,n\nSUN.,y\n", {}, "sky=rain sky=Sun hot | 0:011 1:010 2:100 3:011"),
        ("name,legs\np,10\nq,2.0\nr,2\ns,0\n", {}, "legs=0 legs=2 legs=10 | p:001 q:010 r:010 s:100"),
        ("name,cap\np,n\nq,y\nr,w\n", {}, "cap=n cap=w cap=y | p:100 q:001 r:010"),
        ("0,1\n1,1\n", {"header": True}, "0 1 | 0:11"),
        ("7,1\n30,0\n12,1\n", {"names": 1, "header": False}, "c2 | 7:1 30:0 12:1"),
        ("kind,a\nu,1\nv,0\n", {"names": "none"}, "kind=u kind=v a | 0:101 1:010"),
        (CLEAN, {"drop": ["A", 4]}, "b | p:0 q:1 r:1"),
        (CLEAN, {"drop": "a,c"}, "b | p:0 q:1 r:1"),
        (CLEAN, {"categories": "c"}, "a b c=0 c=1 | p:1001 q:0101 r:1110"),
        (CLEAN, {"transpose": True}, "p q r | a:101 b:011 c:110"),
        ("1,1,1,1\n" + CLEAN, {"skip": 1}, CLEAN_CLASS),
        (CLEAN.replace(",", ":"), {"delimiter": ":"}, CLEAN_CLASS),
        ("x,,\n,x,\n", {"missing": "no"}, "c1 c2 c3 | 0:100 1:010"),
        ("x,,\n,x,\n", {"missing": "drop-columns"}, "c1 c2 | 0:10 1:01"),
        ("name,a,b\np,✓,✗\nq,✗,✗\n", {}, "a b | p:10 q:00"),
        ("name,a,b\np,✓,✗\nq,✓,✗\n", {}, "a b | p:10 q:10"),
        ("name,a,b\np,✓,x\nq,✗,\n", {}, "a b | p:11 q:00"),
        (",a,b\n0,1,0\n1,0,0\n2,1,1\n0,0,1\n", {}, "a b | 0:10 1:00 2:11 0:01"),
        ('name,a,note\nred fox,1,"one two\nthree"\nsea cow,0,b c\n', {"drop": "note"}, "a | red fox:1 sea cow:0"),
        ("0,1\n1.0,1.0\n0.0,1.0\n", {}, "0 1 | 0:11 1:01"),
        ("a,b\nx,\nx,x\nSource: a survey,\n", {}, "a b | 0:10 1:11"),
        ("name,a\np,+\nq,-\nr,0\n", {}, "a=0 a=+ a=- | p:010 q:001 r:100"),
        ("name,a,b\np,+,0\nq,-,-\nr,+,0\n", {"missing": "yes"}, "a b=0 b=- | p:110 q:001 r:110"),
        ("name,a,b\np,+,1\nq,-,-\nr,+,0\n", {"missing": "no"}, "a b | p:11 q:00 r:10"),
        ("name,a\np,+\nq,-\nr,0\ns,\n", {"missing": "no"}, "a=0 a=+ a=- | p:010 q:001 r:100 s:000"),
        ("name,a\np,++\nq,+\nr,-\ns,--\n", {}, "a=+ a=++ a=- a=-- | p:0100 q:1000 r:0010 s:0001"),
        ("name,a\np,+\nq,-\n", {"categories": "a"}, "a=+ a=- | p:10 q:01"),
        (TREES, {}, "tall leaf=broad leaf=fine | ash:110 box:010 elm:110 fir:101 yew:001"),
        (TREES.replace("tall,", "id,"), {"drop": "1"}, "leaf=broad leaf=fine | ash:10 box:10 elm:10 fir:01 yew:01"),
        (CLEAN, {"drop": "2-3"}, "c | p:1 q:1 r:0"),
        (CLEAN, {"drop": range(2, 4)}, "c | p:1 q:1 r:0"),
        (CLEAN, {"drop": "B - c"}, "a | p:1 q:0 r:1"),
        ("name,q-1,q-2,q-3\np,1,0,1\n", {"drop": "q-1-q-2"}, "q-3 | p:1"),
        ("name,a,b,a-b\np,1,0,1\n", {"drop": "a-b"}, "a b | p:10"),
        (CLEAN, {"categories": "a,3-4"}, "a=0 a=1 b=0 b=1 c=0 c=1 | p:011001 q:100101 r:010110"),
        (CLEAN, {"categories": ["all"], "drop": "a"}, "b=0 b=1 c=0 c=1 | p:1001 q:0101 r:0110"),
        ("name,a,All\np,1,0\nq,0,1\n", {"categories": "all"}, "a All=0 All=1 | p:110 q:001"),
        ("a,b\nx,\n,\n,x\n", {"missing": "no"}, "a b | 0:10 1:00 2:01"),
        ("a,b\nx,\n,\n,x\n", {"missing": "drop-rows"}, "a b | 0:10 1:01"),
    ],
)
def test_a_table_reads_as(read, text, options, expected):
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("no", "a b | p:10 q:01 r:00"),
        ("yes", "a b | p:10 q:11 r:00"),
        ("category", "a=n a=y a=? b | p:0100 q:0011 r:1000"),
        ("drop-rows", "a b | p:10 r:00"),
        ("drop-columns", "b | p:0 q:1 r:0"),
    ],
)
@pytest.mark.parametrize("gap", ["?", "", "NA", "#DIV/0!"])
def test_a_missing_value_is_an_error_until_a_rule_is_chosen(read, gap, rule, expected):
    text = f"name,a,b\np,y,n\nq,{gap},y\nr,n,n\n"
    with pytest.raises(InputError, match=r"line 3 \(q\), column 'a' .* \(--missing\)"):
        read(text)
    assert read(text, missing=rule) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        (",,\n,,\n", {}, "empty"),
        ("name,a,b\n", {}, "a header but no rows"),
        ("name\np\nq\n", {"header": True}, "no column is left"),
        ("name,a,b\np,1,0\nq,1\n", {}, "ragged: line 3 has 2 cells but line 1 has 3"),
        ("name,a,b\np,1,0\nq,1,0,1\n", {}, "ragged: line 3 has 4 cells"),
        ("name,a,b\np,1,0,1\nq,1,0,1\n", {}, "ragged: line 2 has 4 cells"),
        ("1,0,1\n0,1\n", {}, "ragged: line 2"),
        ("1\n0,1,1\n1,1,0\n", {}, "ragged: line 2"),
        ('name,a,b\n"p,1,0\n"q,0,1\nr,1,1\n', {}, "line 2 opens a quote"),
        ("name,a,kg\np,1,0.5\nq,0,7.25\n", {}, r"'kg' holds measurements.*drop='kg' \(--drop kg\)"),
        ("name,a,age\np,1,31\nq,0,58\nr,0,44\n", {}, "'age' holds measurements or identifiers"),
        ("name,a,born\np,1,2020-01-31\nq,0,2021-05-01\n", {}, "'born' holds measurements"),
        ("name,a,b,Total\np,1,1,2\nq,0,1,1\n", {}, "'Total' holds totals"),
        ("name,a,code\n" + "".join(f"p{i},1,k{i}\n" for i in range(6)), {}, "'code' holds identifiers"),
        ("name,a\np,yes\nq,yse\nr,no\n", {}, r"line 3 \(q\), column 'a' holds 'yse' among yeses and noes"),
        ("name,legs\np,4\nq,four\nr,2\n", {}, "holds 'four' among numbers"),
        ("0101\n1100\n0101\n1100\n", {}, "strings of bits"),
        ("name,axis\np,x\nq,y\n", {}, "holds x and y.*--categories axis"),
        ("name,cap\np,x\nq,f\n", {}, "holds f and x.*--categories cap"),
        ("name,a\np,yes\nq,✗\n", {}, "holds yes and ✗"),
        ("name,a,b\np,✓,✗\nq,✗,\n", {}, "line 3 .* is blank"),
        ("name,a\np,yes\nq,7\nr,no\n", {}, "holds '7' among yeses and noes"),
        ("x,,\n,x,\n", {}, "column 3 is blank.*--missing no.*--missing drop-columns"),
        ("animal,y\ncat,Y\nowl,N\n", {}, "line 1 could be a header or a row"),
        ("t,colour\nt,red\nf,red\nt,blue\nf,blue\n", {}, "line 1 could be a header or a row"),
        ("name,a\np,x\nq,-\nr,\n", {}, "line 4 .* is blank"),
        ("red,small\nblue,large\ngreen,large\n", {"names": False}, "--header.*--no-header"),
        ("size,a\n7,1\n3,0\n12,1\n", {}, "'size' could hold the rows' names or a category.*--names none"),
        ("dust,,\nball,x,\nmoon,x,x\n", {}, "line 1 could be a title.*--skip 1.*--skip 0"),
        ("a,b\nx,\n,\n,x\n", {}, "line 3 is blank, which could be a row of noes"),
        (TREES, {"names": "none"}, "'tree' holds identifiers"),
        ("a,b,c\n" + "".join(f"1,p{i},k{i}\n" for i in range(6)), {}, "'b' holds identifiers.*likewise 'c'.*range"),
        ("a,kg\n1,n.d.\n" + "".join(f"0,{i}.5\n" for i in range(6)), {}, "column 'kg' holds"),
        ("a,grade\n" + "".join(f"1,{letter}\n" for letter in "ABCDE"), {}, "'grade' holds identifiers"),
        ("pupil,a,b\n701,A,T\n733,B,N\n712,A,N\n", {"categories": "all"}, "--names pupil"),
        (CLEAN, {"drop": "2-9"}, "'2-9': the columns are 1 to 4"),
        (CLEAN, {"drop": "c-a"}, "unknown column 'c-a'"),
        (PETS, {"drop": "lgs"}, "did you mean 'legs'"),
        (PETS, {"heder": True}, "unknown table option 'heder': did you mean 'header'"),
        (PETS, {"missing": "zero"}, "missing must be .*'drop-rows'"),
        (PETS, {"delimiter": "::"}, "one character"),
        (PETS, {"encoding": "martian"}, "cannot be read as text in 'martian'"),
        ("a,b\n?,1\n0,?\n", {"missing": "drop-rows"}, "leaves nothing"),
        (CLEAN.encode("utf-16-le"), {}, "--encoding"),
        (b"PK\x03\x04 cut short", {}, "not a workbook"),
        ("B\n\n2\n2\n\np\nq\na\nb\nX.\n", {}, "take 6 lines .* but 5 follow"),
        ("B\n\n1\n2\n\np\na\nb\nXo\n", {}, "line 9 holds 'o'"),
        ("B\n\n1\n2\n\np\na\nb\nX?\n", {}, "--missing"),
        ("B\n\n1000000\n2000\n", {}, "the limit is 2\\^30"),
    ],
)
def test_a_table_is_refused_with_the_cause(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "ß €", "Ærø\u2019s ñu", "½ «œ»"])
def test_the_usual_encodings_need_no_option(read, encoding, name):
    assert read(f"name,a\n{name},1\n".encode(encoding)) == f"a | {name}:1"


def test_the_reading_tells_what_was_skipped_or_assumed(tmp_path):
    (tmp_path / "t.csv").write_text("Pets\nname,a,b\np,1,\nq,0,1\nr,1,1\nTotal,2,2\n")
    assert load_scenario(tmp_path / "t.csv").reading.split("; ")[1:] == [
        "skipped line 1 (a title)",
        "skipped line 6 (totals)",
        "names from column 'name'",
        "read blanks as no in b",
    ]


@pytest.mark.parametrize("text", ["0,1\n1,1\n", "n,y\ny,y\n"])
def test_a_first_row_that_could_name_the_columns_is_pointed_out(read, caplog, text):
    assert read(text, header=False) == "c1 c2 | 0:01 1:11"
    assert "--header" not in caplog.text
    assert read(text) == "c1 c2 | 0:01 1:11"
    assert "--header" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_far_into_a_file_decides_its_encoding(read, encoding):
    text = "name,a\n" + "".join(f"{'p' * 99}{row},1\n" for row in range(4000)) + "café,0\n"
    assert read(text.encode(encoding)).endswith(" café:0")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_piece_ends_within_a_character(read, monkeypatch, encoding):
    for size in range(2, 60, 2):
        monkeypatch.setattr("teachgym.files.text._PIECE", size)
        assert read("name,a\n😊é😊,1\n上😊,0\n".encode(encoding)) == "a | 😊é😊:1 上😊:0"


def test_another_encoding_is_given_by_name(read):
    assert read("name,a\nшмыж,1\n".encode("cp1251"), encoding="windows-1251") == "a | шмыж:1"


@pytest.mark.parametrize("start", ["B\n\n2\n1\n\n", "B\nsome pets\n2\n1\n", "B\n2024\n2\n1\n\n", "B\n2\n1\n"])
def test_a_context_may_have_a_name(read, start):
    assert read(start + "1\n2\n3\nx\n.\n", name="context.txt") == "3 | 1:1 2:0"


@pytest.mark.parametrize("delimiter", [",", "\t", "§", "^"])
def test_a_large_file_is_split_as_the_csv_module_splits_it(monkeypatch, delimiter):
    monkeypatch.setattr(delimited, "_STRETCH", 20)
    cells = ["", "1", "0", "yes", " no ", "é上", '"a,b"', ' "a"', '"a ""b"""', '""', '"two\n\nlines"', '5"', '"a" b']
    cells += ["NA", "1.0", "TRUE", "#1", "\\", "\x85", "\x0c", "7 bytes", "8 bytes.", "8 bytes.!", "7 byteé", '"\n"']
    for seed in range(200):
        rng = random.Random(seed)
        used = rng.sample(cells, 6)
        rows = (rng.choices(used, k=rng.choice([3] * 12 + [0, 1, 4])) for _ in range(12))
        lines = list(io.StringIO("first\n" + "\n".join(map(delimiter.join, rows))))
        reader, expected, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], 1
        for row in reader:
            expected += [(line, list(map(tidy, row)))] * bool(row)
            line = reader.line_num + 1
        grid = delimited.read_delimited(iter(lines), 2**30, delimiter, 0)
        found = [(grid.lines[row], grid.texts_at(row)[: grid.lengths[row]]) for row in range(len(grid))]
        assert found == expected, seed


def test_a_quote_that_is_never_closed_stops_the_reading(read):
    with pytest.raises(InputError, match="line 3 opens a quote"):
        read('name,a\np,1\n"q,0\n' + "r,1\n" * 100_000 + "\0")


def test_a_large_file_with_lines_around_and_within_its_table(tmp_path):
    matrix = np.random.default_rng(0).random((8000, 40)) < 0.5
    frame = pd.DataFrame(np.where(matrix, "yes", "no"), index=[f"Łoś {row}" for row in range(8000)]).add_prefix("x")
    text = f"A title\n\n{frame[:4000].to_csv()}# the second part\n{frame[4000:].to_csv()}\nSource: a survey\n"
    (tmp_path / "large.csv").write_text(text, encoding="utf-8", newline="")
    scenario = load_scenario(tmp_path / "large.csv")
    assert (scenario.concepts.matrix == matrix).all()
    assert scenario.concepts.names == tuple(frame.index)
    assert re.findall(r"skipped line (\d+)", scenario.reading) == ["4004", "1", "8007", "4005"]


@pytest.mark.parametrize("suffix", [".csv", ".cxt"])
def test_reading_takes_little_more_than_two_bytes_a_cell(tmp_path, monkeypatch, suffix):
    matrix = np.random.default_rng(0).random((8000, 2000)) < 0.5
    names, headings = [f"h{row}" for row in range(8000)], [f"x{column}" for column in range(2000)]
    rows = [row.tobytes().decode() for row in np.where(matrix, ord("X"), ord(".")).astype(np.uint8)]
    lines = {
        ".csv": [
            ",".join(["name", *headings]),
            *(",".join([name, *row]) for name, row in zip(names, rows, strict=True)),
        ],
        ".cxt": ["B", "", "8000", "2000", "", *names, *headings, *rows],
    }
    path = tmp_path / f"large{suffix}"
    path.write_text("\n".join(lines[suffix]))
    load_class(path, transpose=True)
    put = grid_module._put

    def put_and_forget_the_peak(*arguments, **keywords):
        """From NumPy 2.5, an array that grows in place is traced as two for that moment."""
        stacked = put(*arguments, **keywords)
        tracemalloc.reset_peak()
        return stacked

    monkeypatch.setattr(grid_module, "_put", put_and_forget_the_peak)
    tracemalloc.start()
    concepts = load_class(path, drop="x7")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (concepts.matrix == np.delete(matrix, 7, axis=1)).all()
    assert peak < 2.5 * matrix.size + 2**23


def test_a_grid_gives_back_the_texts_that_it_was_given():
    for seed in range(50):
        rng = np.random.default_rng(seed)
        parts = [(rng.zipf(1.1, rng.integers(1, 30, 2)) % 2000).astype(str).tolist() for _ in range(4)]
        width = max(len(part[0]) for part in parts)
        whole = np.array([row + [""] * (width - len(row)) for part in parts for row in part])
        rows, columns = (rng.random(count) < rng.choice([0.5, 1]) for count in whole.shape)
        kept, expected = Grid.of(map(Chunk.of, parts)).rows(rows).columns(columns), whole[rows][:, columns]
        assert kept.texts_at() == expected.ravel().tolist(), seed
        assert np.vstack([texts for _, texts in kept.scan(np.array(kept.texts))]).tolist() == expected.tolist(), seed


def test_a_file_of_too_many_cells_is_refused_from_a_sample(read, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_CELLS", 50_000)
    with pytest.raises(InputError, match="has about 60,0"):
        read("name,a,b,c\n" + "p,1,0,1\n" * 20_000)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


ROWS = [["name", "a", "b", "c"], ["p", True, 0, "1"], ["q", False, 1.0, "yes"], ["r", True, 1, "no"]]


def test_a_workbook(read):
    titled = [["A survey"], [], *([None, *row] for row in ROWS)]
    assert read(saved(workbook(notes=[["Read me"]], data=titled)), name="table.xlsx") == CLEAN_CLASS
    assert read(saved(workbook(data=ROWS)), name="misnamed.csv") == CLEAN_CLASS


def test_a_workbook_of_several_tables_needs_a_sheet(read):
    content = saved(workbook(old=[[1, 0], [0, 1]], New=ROWS))
    with pytest.raises(InputError, match=r"'old', 'New'.*--sheet old"):
        read(content)
    assert read(content, sheet="new") == read(content, sheet=2) == CLEAN_CLASS
    with pytest.raises(InputError, match="did you mean 'New'"):
        read(content, sheet="news")


def test_a_merged_answer_holds_for_all_its_cells(read):
    book = workbook(data=[["Title"], ["name", "a", "b", "c"], ["p", "x", None, "x"], ["q"], ["r", None, "x"]])
    for cells in ("A1:D1", "B3:B4", "C5:D5"):
        book["data"].merge_cells(cells)
    assert read(saved(book)) == "a b c | p:101 q:100 r:011"


def test_a_formula_error_among_marks_is_not_a_no(read):
    with pytest.raises(InputError, match=r"row 3 \(q\), column 'a' holds '#N/A'"):
        read(saved(workbook(data=[["name", "a"], ["p", "x"], ["q", "#REF!"]])))


def with_results(content, result, attributes=""):
    """A workbook as a program that saves `result` with each formula would write it."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            part = source.read(name).decode().replace("><f>", f"{attributes}><f>")
            target.writestr(name, re.sub("<v ?/>|<v></v>", f"<v>{result}</v>", part))
    return file.getvalue()


def test_a_formula_with_no_saved_value_is_named(read):
    rows = [["name", "a", "b"], ["p", "x", None], ["q", "x", '=IF(B3="x","x","")']]
    content = saved(workbook(notes=[["=1+1"]], data=rows))
    for unsaved in (content, with_results(content, 0)):
        for rule in ("error", "no"):
            with pytest.raises(InputError, match="cell C3 holds a formula with no saved value"):
                read(unsaved, missing=rule)
    assert read(with_results(content, 1)) == "a b | p:10 q:11"
    assert read(with_results(content, "", ' t="str"')) == "a b | p:10 q:10"
    assert read(content, drop="b") == read(content, missing="drop-columns") == "a | p:1 q:1"


def test_a_formula_with_no_saved_value_matters_only_in_the_table(read):
    assert read(saved(workbook(data=[["=TODAY()"], *ROWS, ["Total", *["=SUM(B3:B5)"] * 3]]))) == CLEAN_CLASS
    with pytest.raises(InputError, match="cell AB2 holds a formula"):
        read(saved(workbook(data=[[1] * 27, [0] * 27 + ["=A2"]])), header=False)
    with pytest.raises(InputError, match="the header holds a formula"):
        read(saved(workbook(data=[["name", "a", "b", '="c"'], *ROWS[1:]])))


def test_a_far_cell_is_refused_unless_it_only_has_a_format(read):
    book = workbook(data=ROWS)
    book["data"]["XFD1048576"].number_format = "0.0"
    assert read(saved(book)) == CLEAN_CLASS
    book["data"]["XFD1048576"] = 1
    with pytest.raises(InputError, match="spans 17,179,869,184 cells"):
        read(saved(book))


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("content", [saved(workbook(data=ROWS)), npy(np.eye(12, dtype=bool))], ids=["xlsx", "npy"])
def test_a_damaged_binary_file_gives_a_class_or_a_message(read, content):
    refused = 0
    for seed in range(150):
        rng = random.Random(seed)
        at = rng.randrange(len(content))
        try:
            read(content[:at] + rng.randbytes(1) + content[at + rng.choice([1, 1, 1, 50, 10**4]) :])
        except InputError:
            refused += 1
    assert 0 < refused < 150


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_reading_runs_no_code(read, tmp_path):
    trap = Trap(tmp_path / "sprung")
    for content in (npy(np.array([[trap]], object)), pickle.dumps(trap)):
        with pytest.raises(InputError):
            read(content, name="table.npy")
    assert not trap.path.exists()


def test_an_oversized_or_absent_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**33 + 1)
    with pytest.raises(InputError, match="has 8,589,934,593 bytes"):
        load_class(tmp_path / "huge.csv")
    np.lib.format.open_memmap(tmp_path / "huge.npy", "w+", bool, (2**20 + 1, 2**10))
    with pytest.raises(InputError, match="1,048,577 x 1,024 cells"):
        load_class(tmp_path / "huge.npy")
    with pytest.raises(InputError, match=r"did you mean 'huge\.csv'"):
        load_class(tmp_path / "hueg.csv")
    with pytest.raises(InputError, match="is a folder"):
        load_class(tmp_path)


def test_a_disk_that_fails_during_the_read_gives_a_message(tmp_path, monkeypatch):
    class Failing(io.BytesIO):
        def read(self, count=-1):
            raise OSError(5, "Input/output error")

    (tmp_path / "t.csv").write_text(CLEAN)
    monkeypatch.setattr(Path, "open", lambda *_: Failing())
    with pytest.raises(InputError, match=r"cannot read .*t\.csv.*Input/output error"):
        load_class(tmp_path / "t.csv")


def test_a_file_with_no_line_ends_is_refused_before_it_is_all_read(tmp_path):
    (tmp_path / "t").write_text("0" * 99 + "\n" + "1," * 500 + "\0")
    lines = read_lines(tmp_path / "t", most=2000, longest=100)
    assert next(lines) == "0" * 99 + "\n"
    with pytest.raises(InputError, match="a line has more than the limit of 100 characters"):
        next(lines)


def test_expanding_categories_counts_towards_the_limit(read, monkeypatch):
    monkeypatch.setattr(checks, "MAX_CELLS", 50)
    with pytest.raises(InputError, match="with its categories expanded, the table has 6 x 10 cells"):
        read(PETS)


@pytest.mark.parametrize("convert", [list, np.array, scipy.sparse.csr_array, np.float32, np.bool_])
def test_an_array_of_bits_is_the_table_itself(convert):
    assert shown(load_class(convert([[0, 1], [1, 1], [0, 0]]))) == "0 1 | 0:01 1:11 2:00"


def test_other_arrays_are_read_like_files(read):
    assert shown(load_class(ROWS)) == read(npy(np.array(ROWS))) == CLEAN_CLASS
    assert shown(load_class(np.array([[0, 1], [2, 1], [3, 0]]))) == "c1=0 c1=2 c1=3 c2 | 0:1001 1:0101 2:0010"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (np.array([[1, np.nan], [1, 1]]), "row 0, column 'c2' holds 'nan'"),
        (np.ma.array([[1, 0]], mask=[[0, 1]]), "--missing"),
        ([[1, None]], "--missing"),
        (pd.DataFrame({"a": pd.array([True, None], "boolean")}), "row 1, column 'a'"),
        (np.array([[0.2, 1], [0.7, 0]]), "holds measurements"),
        ([[1, 0], [1]], "ragged: row 1"),
        ({"a": [1, 0], "b": [1]}, "ragged: the column 'b'"),
        ([1, 0], "each row must be a list"),
        (np.zeros((2, 2, 2)), r"shape \(2, 2, 2\)"),
        (None, "type NoneType"),
        ([], "at least one row"),
        (pd.DataFrame(), "at least one row"),
        (pd.Series([1, 0]), r"shape \(2,\)"),
    ],
)
def test_an_object_is_refused_with_the_cause(source, message):
    with pytest.raises(InputError, match=message):
        load_class(source)


def test_a_data_frame_reads_as_its_file_does():
    frame, expected = pd.read_csv(SAMPLES / "pets.csv"), shown(load_class(SAMPLES / "pets.csv"))
    for source in (frame, frame.set_index("name"), frame.astype("category"), frame.to_dict("list"), frame.to_records()):
        assert shown(load_class(source)) == expected
    assert shown(load_class(pd.DataFrame([[0, 1], [1, 1]]))) == "0 1 | 0:01 1:11"


def test_reading_a_small_table_imports_no_data_frame_library():
    code = "import sys, teachgym.scenario as s; s.load_class('animals'); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (",id,kind,a\n0,7,p,1\n1,9,q,0\n2,4,r,1\n", "a | p:1 q:0 r:1"),
        (",id,a\n0,7,1\n1,9,0\n2,4,1\n", "a | 7:1 9:0 4:1"),
        ('"name" "a"\n"1" "p" TRUE\n"2" "q" FALSE\n"3" "r" TRUE\n', "a | p:1 q:0 r:1"),
        ("name,sex\np,M\nq,F\nr,M\ns,F\n", "sex=F sex=M | p:01 q:10 r:01 s:10"),
        ("A,B\n" + "a,b\nb,a\n" * 3, "A=a A=b B=a B=b | 0:1001 1:0110 2:1001 3:0110 4:1001 5:0110"),
    ],
)
def test_tables_as_pandas_and_r_write_them(read, content, expected):
    assert read(content) == expected


def test_a_row_of_weights_does_not_turn_the_columns_into_categories(read):
    content = "name,a,b\nweight,2,8\np,1,1\nq,0,1\nr,0,0\n"
    with pytest.raises(InputError, match="line 2 holds other values"):
        read(content)
    assert read(content, categories="a,b").startswith("a=0 a=1 a=2 b=0 b=1 b=8 |")


def test_with_no_header_a_first_column_that_repeats_is_in_doubt(read):
    content = "red,1\nblue,0\ngreen,1\nred,0\n"
    with pytest.raises(InputError, match="names or a category"):
        read(content)
    assert read(content, names=1) == "c2 | red:1 blue:0 green:1 red:0"


def test_a_multi_index_names_rows_by_its_levels():
    frame = pd.DataFrame({"family": ["cat", "cat"], "kind": ["lion", "lynx"], "mane": [1, 0]})
    assert shown(load_class(frame.set_index(["family", "kind"]))) == "mane | cat lion:1 cat lynx:0"
