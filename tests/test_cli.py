import json
import subprocess
import sys

import pytest

from inference.errors import LawbotError
from training.evaluation.cases import read_cases

COLIEE = """<dataset>
<pair id="a" {}><t1>(Repairs)
Article 1
If the roof leaks, the landlord must repair the roof.
(Deposit)
Article 2(1) Text.</t1><t2>The landlord must repair a roof that leaks.</t2></pair></dataset>"""


@pytest.fixture
def loaded(lawbot):
    lawbot(
        "add", "code.txt", "--id", "housing", "--date", "2024-01-01", "--jurisdiction", "Ruritania"
    )
    return lawbot


def test_laws_come_and_go(loaded):
    (law,) = loaded("laws", "--json")
    assert (law["id"], law["title"], law["articles"]) == ("housing", "Housing Code", 3)
    shown = loaded("show", "art", "2", "--json")
    assert (shown["caption"], shown["references"]) == (
        "Deposit",
        [{"law": "housing", "article": "1"}],
    )
    loaded("remove", "housing")
    assert loaded("laws", "--json")[0]["sample"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "code.txt", "missing.txt"], "missing.txt"),
        (["add", "code.txt", "--date", "1/2/2024"], "YYYY-MM-DD"),
        (["add", "code.txt", "--id", "a:b"], "An id has"),
        (["remove", "nothing"], "nothing"),
        (["show", "99"], "no provision numbered 99"),
        (["ask", " "], "empty"),
        (["ask", "Is it so?", "--given", "3"], "repealed"),
        (["ask"], "--batch"),
    ],
)
def test_an_error_names_its_cause_and_changes_nothing(loaded, arguments, cause):
    assert cause in loaded(*arguments, "--json", status=1)["error"]
    assert [law["id"] for law in loaded("laws", "--json")] == ["housing"]


def test_ask_gives_the_public_json(loaded):
    answer = loaded("ask", "Must the landlord repair the roof?", "--json")
    assert (answer["verdict"], answer["lean"], answer["follow_up"]) == ("yes", "yes", None)
    (evidence,) = answer["evidence"]
    assert (evidence["law"], evidence["date"], evidence["citation"]) == (
        "housing",
        "2024-01-01",
        "Article 1",
    )
    spans = {
        span["kind"]: evidence["text"][slice(*span["ranges"][0])] for span in evidence["spans"]
    }
    assert spans == {
        "requisite": "If the roof leaks",
        "effectuation": "the landlord must repair the roof",
    }


def test_a_batch_answers_each_row_in_order_and_exits_1_on_a_bad_one(loaded, tmp_path):
    perhaps = "Must the landlord perhaps repair the roof?"
    rows = [
        {"text": "Must the landlord repair the roof?", "given": [2], "other": 1},
        {"text": 5},
        {"text": perhaps},
        {"text": perhaps, "history": [{"question": "Is your roof leaking?", "answer": "No"}]},
    ]
    (tmp_path / "rows").write_bytes(
        b"\xef\xbb\xbf" + "\r\n".join([*map(json.dumps, rows), "{", ""]).encode()
    )
    given, bad, asking, told, broken = map(
        json.loads, loaded("ask", "--batch", "rows", status=1).splitlines()
    )
    assert given["evidence"][0]["article"] == "2"
    assert (list(bad), list(broken)) == (["error"], ["error"])
    assert (asking["verdict"], asking["conditions"][0]["asked"]) == ("depends", True)
    assert (told["follow_up"], told["lean"], told["conditions"][0]["state"]) == (
        None,
        "no",
        "unmet",
    )


def test_search_and_explain(loaded):
    found = loaded("search", "return of a deposit", "--json")
    assert [row["article"] for row in found["ranked"]] == ["2", "1"]
    assert found["relevant"][0] == {"law": "housing", "article": "2"}
    assert loaded("explain", "1", "--json")["spans"][0] == {
        "kind": "requisite",
        "ranges": [[0, 17]],
    }
    assert "[if it rains], «stay in»" in loaded("explain", "😀, if it rains, stay in.")


def test_chat_takes_buttons_by_number_and_prints_no_control_character(loaded):
    typed = "Must the landlord perhaps repair \x1b[2J the roof?\n1\n/explain\n"
    shown = loaded("chat", typed=typed)
    assert "[1 Yes] [2 No] [3 Not sure]" in shown
    assert "✓ If the roof leaks" in shown
    assert "THEN the landlord must repair the roof" in shown
    assert "\x1b" not in shown


def test_serve_refuses_the_sample_and_an_undated_law(lawbot):
    assert "--demo" in lawbot("serve", status=1)
    lawbot("add", "code.txt")
    assert "lawbot set code --date" in lawbot("serve", "--demo", status=1)
    assert not lawbot("doctor", "--json", status=1)[0]["ok"]
    lawbot("set", "code", "--date", "2024-01-01")
    assert "Laws: 1" in lawbot("doctor")


def test_eval_gives_intervals_and_lists_what_was_lost(loaded, tmp_path):
    row = {"text": "Must the landlord repair the roof?", "answer": "yes", "articles": ["1"]}
    (tmp_path / "q.jsonl").write_text(json.dumps(row))
    measures = loaded("eval", "q.jsonl", "--json")["q.jsonl"]["measures"]
    assert (
        measures["top 1"]
        == measures["lean right"]
        == {"value": 1, "low": 0.207, "high": 1, "of": 1}
    )
    (tmp_path / "q.jsonl").write_text(json.dumps(row | {"articles": ["2"]}))
    assert "lost top 1: Must the landlord" in loaded(
        "eval", "q.jsonl", "--tfidf", "--signals", "words,phrases"
    )


def test_eval_names_a_row_that_has_no_text(tmp_path):
    (tmp_path / "q.jsonl").write_text(json.dumps({"text": None, "articles": ["1"]}))
    with pytest.raises(LawbotError, match="line 1: a row needs"):
        read_cases(tmp_path / "q.jsonl")


def test_eval_reads_coliee_and_never_scores_a_missing_label_as_no(loaded, tmp_path):
    (tmp_path / "train.xml").write_text(COLIEE.format('label="Y"'))
    (tmp_path / "test.xml").write_text(COLIEE.format(""))
    results = loaded("eval", "train.xml", "test.xml", "--json")
    assert results["train.xml"]["measures"]["lean right"]["value"] == 1
    assert results["test.xml"]["measures"]["F2"]["value"] == pytest.approx(5 * 0.5 / 4.5, abs=1e-3)
    assert "lean right" not in results["test.xml"]["measures"]
    assert "1 rows have no label" in results["test.xml"]["notes"][0]


def test_the_command_line_loads_no_heavy_library_until_it_needs_one():
    code = (
        "import sys, bot.cli; print(sorted({'numpy', 'onnxruntime', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
