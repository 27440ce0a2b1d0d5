"""A table as people really save it gives the same rows, or an error that names the fix."""

import pytest

from course_lib import DecisionTreeClassifier, tree_text
from course_lib.datasets import load_people
from course_lib.language import speaking
from course_lib.reading import read_table

CLEAN = "hours,town,result\n1.5,Αθήνα,fail\n-2,Тверь,pass\n"
ROWS = [[1.5, "Αθήνα"], [-2.0, "Тверь"]]


@pytest.fixture
def read(tmp_path):
    def read(content, target="result", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, **options)

    return read


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        ("\n" + CLEAN.replace("\n", "\n,,\n\n"), {}),
        (CLEAN.replace("1.5", '"15E-1"').replace("-2", "\N{MINUS SIGN}2"), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {"separator": ";", "decimal": ","}),
        (CLEAN.replace(",", "\t").encode("utf-16"), {"separator": "\t", "encoding": "utf-16"}),
        (CLEAN.split("\n", 1)[1], {"names": ["hours", "town", "result"]}),
        (CLEAN + "?,Oslo,pass\n3,Oslo,\n", {"skip_incomplete": True}),
        (",hours,town,result\n0,1.5,Αθήνα,fail\n1,-2,Тверь,pass", {"leave_out": [""]}),
        ("id,result,hours,town\n,fail,1.5,Αθήνα\nx,pass,-2,Тверь", {"leave_out": ["id"]}),
    ],
)
def test_the_same_table_however_it_is_saved(read, content, options):
    table = read(content, **options)
    assert (table.feature_names, table.target_name) == (["hours", "town"], "result")
    assert table.X.tolist() == ROWS
    assert table.y.tolist() == ["fail", "pass"]


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (CLEAN + "\nNA,Oslo,pass", {}, ["line 5, column 'hours'", "skip_incomplete=True"]),
        (CLEAN + "3,,pass", {"text": ["town"]}, ["line 4, column 'town'", "missing"]),
        (CLEAN + "ten,Oslo,pass", {}, ["line 4, column 'hours': 'ten'", "text=['hours']"]),
        (CLEAN + "3,7,pass", {}, ["line 4, column 'town': '7'", "mix"]),
        (CLEAN + "inf,Oslo,pass", {}, ["line 4, column 'hours': 'inf'"]),
        (CLEAN + "1e999,Oslo,pass", {}, ["line 4, column 'hours': '1e999'"]),
        ('a,result\n1,"two\nlines"\n?,x', {}, ["line 4, column 'a'"]),
        ("a;result\n1,5;x\n2,5;y", {"separator": ";"}, ["line 2, column 'a'", "decimal=','"]),
        ("a,result\n1.234,x", {"decimal": ","}, ["line 2, column 'a'", "decimal='.'"]),
        ("a,result\n5%,x\n7%,y", {}, ["line 2, column 'a': '5%'", "Remove units"]),
        ("a,result\n39.1 mm,x\n40 mm,y", {}, ["line 2, column 'a': '39.1 mm'", "Remove units"]),
        ("a,result\n$5,x\n$7,y", {}, ["line 2, column 'a': '$5'"]),
        ("a,result\n1 200,x\n3 400,y", {}, ["'1 200'", "thousands"]),
        (CLEAN.replace(",", ";"), {}, ["line 1", "separator=';'"]),
        (CLEAN.replace(",", "\t"), {}, ["line 1", "separator='\\t'"]),
        ('"a";"result"\n1;2', {}, ["line 1", "separator=';'"]),
        ("a,result\n1,Тверь".encode("cp1251"), {}, ["line 2", "UTF-8", "encoding="]),
        ("My table\n" + CLEAN, {}, ["line 1", "title"]),
        ("My table,,\n" + CLEAN, {}, ["line 1, column 2", "title"]),
        (CLEAN + "1,5,Oslo,pass", {}, ["line 4 has 4 cells", "3 column names"]),
        (CLEAN + '1,"Oslo,pass\n2,Oslo,pass', {}, ["line 4", "quotation marks"]),
        ("a,a,result\n1,2,3", {}, ["line 1, column 2", "twice"]),
        (CLEAN, {"target": "Result"}, ["no column 'Result'", "'result'"]),
        (CLEAN, {"leave_out": ["id"]}, ["no column 'id'"]),
        (CLEAN, {"leave_out": ["hours", "town"]}, ["no column is left"]),
        (CLEAN, {"separator": "tab"}, ["one character"]),
        ("a,result\n,x", {"skip_incomplete": True}, ["every row"]),
        ("", {}, ["no rows"]),
        ("a,result\n", {}, ["no rows"]),
    ],
)
def test_an_error_names_the_place_and_the_fix(read, content, options, words):
    with pytest.raises(ValueError) as error:
        read(content, **options)
    assert [word for word in words if word not in str(error.value)] == []


def test_one_name_is_not_taken_for_a_list_of_letters(read):
    with pytest.raises(TypeError, match="list of column names"):
        read(CLEAN, leave_out="town")


def test_text_columns_stay_as_written(read):
    assert read("code,result\n007,1\nNA,2", text=["code"]).X.tolist() == [["007"], ["NA"]]


def test_a_tree_learns_from_the_table(read):
    table = read(CLEAN)
    model = DecisionTreeClassifier().fit(table.X, table.y, table.feature_names)
    assert model.rules()[0] == "if hours <= -0.25 then pass (pass: 1)"


def test_a_readers_own_words_are_not_translated(read):
    with speaking("ru"):
        assert "<td>Ж</td>" in load_people()._repr_html_()
        table = read("size,result\nM,F\nL,A")
        model = DecisionTreeClassifier().fit(table.X, table.y, table.feature_names)
        assert "size = M -> F (F: 1)" in str(model)
        assert "<td>Ж</td>" in load_people()._repr_html_()


def test_a_notebook_shows_one_line_in_the_readers_language(tmp_path):
    with speaking("ru"), pytest.raises(ValueError) as error:
        read_table(tmp_path / "absent.csv", "result")
    assert error.value._render_traceback_() == [f"в папке {tmp_path} нет файла absent.csv"]


def test_large_and_close_numbers_are_shown_truly(read):
    table = read("time,result\n1700000001,a\n1700000002,b")
    assert "<td>1700000001</td>" in table._repr_html_()
    model = DecisionTreeClassifier().fit(table.X, table.y)
    assert "1700000002 > 1700000001.5" in model.explain(table.X[1])
    model = DecisionTreeClassifier().fit([[1], [1 + 2**-40]], ["a", "b"])
    assert "1.0000000000009095 > 1.0000000000004547" in model.explain([1 + 2**-40])


def test_a_model_given_for_its_tree_is_pointed_out():
    with pytest.raises(TypeError, match=r"DecisionTreeClassifier. Pass its \.tree_"):
        tree_text(DecisionTreeClassifier().fit([[1], [2]], [0, 1]))
