import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from curation.formats.writing import FORMATS
from tests.team import Api, roman_rows, work_off

ROMAN = "datasets/roman"


def upload(api, content, **options):
    file = SimpleUploadedFile("rows.csv", content)
    response = api.client.post(f"/api/v1/{ROMAN}/imports", {"file": file, **options})
    assert response.status_code == 202, response.content
    return f"{ROMAN}/imports/{response.json()['id']}"


def download(api, query):
    return api.client.get(f"/api/v1/{ROMAN}/export?{query}").getvalue()


def test_the_five_routes_of_the_loop(team):
    team.load("pi")
    contributor, reviewer = Api(team.contributor), Api(team.reviewer)
    reviewer("POST", f"{ROMAN}/reviews/next", expect=204)
    task = contributor("POST", f"{ROMAN}/tasks/next")
    assert (task["input"], task["price"]) == ("pi", "0.30")
    contributor("POST", f"assignments/{task['id']}/submit", '{"output": 3.10}')
    contributor("POST", f"{ROMAN}/tasks/next", expect=204)
    earnings = {"earned": "0.00", "pending": "0.30", "paid": "0.00", "currency": "USD"}
    assert contributor("GET", "me/earnings") == earnings

    review = reviewer("POST", f"{ROMAN}/reviews/next")
    assert (review["input"], review["output"]) == ("pi", "3.10")
    decision = {"decision": "approve", "reason": None, "output": " 3.14\r\n"}
    reviewer("POST", f"assignments/{review['id']}/review", decision)
    assert team.pairs() == {"pi": " 3.14\r\n"}
    assert contributor("GET", "me/earnings") == earnings | {"earned": "0.30", "pending": "0.00"}
    assert contributor("GET", "me/transfers")["results"][0]["amount"] == "0.30"
    assert contributor("GET", "me/submissions")["results"][0]["status"] == "approved"


def test_every_error_has_one_shape(team):
    team.load("4")
    api, submit = Api(team.contributor), f"assignments/{team.next_task().pk}/submit"
    api("POST", submit, {"output": "IV"})
    for method, path, body, status, code, words in [
        ("POST", submit, {}, 400, "invalid", "output: This field is required"),
        ("POST", submit, "[]", 400, "invalid", "Expected a dictionary"),
        ("POST", submit, "{", 400, "invalid", "not valid JSON"),
        ("POST", submit, "[" * 100_000, 400, "invalid", "not valid JSON"),
        ("POST", submit, {"output": " "}, 400, "invalid", "is empty"),
        ("POST", submit, {"output": "x" * 2**24}, 413, "too_large", "too large"),
        ("POST", submit, {"output": "V"}, 409, "conflict", "already answered"),
        ("GET", submit, None, 405, "method_not_allowed", "GET"),
        ("POST", f"assignments/{'9' * 30}/submit", None, 404, "not_found", "no such"),
        ("GET", "nowhere", None, 404, "not_found", "Nothing"),
        ("GET", "datasets?cursor=cD1hYmM=", None, 404, "not_found", "Invalid cursor"),
        ("GET", "datasets?cursor=%00", None, 400, "invalid", "NUL"),
        ("GET", f"{ROMAN}/export", None, 403, "forbidden", "owner role"),
    ]:
        error = api(method, path, body, expect=status)["error"]
        assert error.keys() == {"code", "message", "fields"}
        assert error["code"] == code
        assert words in error["message"]


def test_an_upload_can_be_previewed_mapped_tried_imported_and_undone(team):
    api = Api(team.owner)
    this = upload(api, b"arabic,latin,note\n007,VII,spy\n", start=False)
    assert api("POST", f"{this}/preview")["columns"] == ["arabic", "latin", "note"]
    mapping = {"input_column": "arabic", "output_column": "latin"}
    assert api("POST", f"{this}/preview", mapping)["records"][0]["outputs"] == ["VII"]
    for extra, state, pairs in (({"dry_run": True}, "checked", {}), ({}, "done", {"007": "VII"})):
        api("POST", f"{this}/start", mapping | extra, expect=202)
        work_off()
        report = api("GET", this)
        assert (report["state"], report["added"], team.pairs()) == (state, 1, pairs)
    api("POST", f"{this}/start", mapping, expect=409)
    assert api("POST", f"{this}/undo")["state"] == "undone"
    assert team.pairs() == {}


def test_a_bad_upload_reports_its_lines(team):
    api = Api(team.owner)
    this = upload(api, b"input,output,split\n4,IV,train\n5,V,soon\n")
    work_off()
    report = api("GET", this)
    assert (report["state"], report["refusals"][0]["line"], team.pairs()) == ("failed", 3, {})


def test_examples_can_be_paged_edited_and_taken_back(team):
    team.load(*roman_rows(7))
    api, seen = Api(team.reviewer), []
    page = {"next": f"{ROMAN}/examples?limit=3"}
    while page["next"]:
        page = api("GET", page["next"])
        seen += page["results"]
    assert len({example["id"] for example in seen}) == 7

    this = f"{ROMAN}/examples/{seen[0]['id']}"
    edit = {"output": "new", "reason": "Why not", "change": seen[0]["change"]}
    [earlier] = api("PUT", this, edit)["revisions"]
    api("PUT", this, edit | {"output": "newer"}, expect=409)
    assert api("POST", f"{this}/back-to/{earlier['id']}")["output"] == seen[0]["output"]
    tagging = {"ids": [seen[0]["id"]], "action": "tag", "tag": "odd"}
    assert api("POST", f"{ROMAN}/examples/actions", tagging) == {"count": 1}
    assert api("GET", f"{ROMAN}/examples?tag=odd")["results"][0]["tags"] == ["odd"]


def test_an_export_can_be_of_a_version_a_split_or_a_search(team):
    api = Api(team.owner)
    team.load(("1", "one", "train"), ("2", "two", "test"), ("3", None, "train"))
    api("POST", f"{ROMAN}/versions", {"name": "v1"}, expect=201)
    team.load(("4", "four", "test"))
    for query, inputs in {
        "": "124",
        "version=v1": "12",
        "version=v1&split=test": "2",
        "q=FOU": "4",
        "status=all": "1234",
    }.items():
        assert [json.loads(row)["input"] for row in download(api, query).splitlines()] == [*inputs]
    refusal = api("GET", f"{ROMAN}/export?version=v1&q=one", expect=400)
    assert "as they are now" in refusal["error"]["message"]


@pytest.mark.parametrize("format", ["chat", "alpaca"])
def test_a_format_without_splits_never_mixes_them(team, format):
    team.load(("1", "learned", "train"), ("2", "tested", "test"))
    for query, only in (("", b"learned"), ("split=test", b"tested")):
        content = download(Api(team.owner), f"format={format}&{query}")
        assert [word for word in (b"learned", b"tested") if word in content] == [only]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_downloads_and_imports_back(team, format):
    api = Api(team.owner)
    first = team.load(("007", "=1+1"), ("two\nlines", " é "), split="train")
    content, pairs = download(api, f"format={format}"), team.pairs()
    api("POST", f"{ROMAN}/imports/{first.pk}/undo")
    file = SimpleUploadedFile(f"export.{FORMATS[format].extension}", content)
    api.client.post(f"/api/v1/{ROMAN}/imports", {"file": file})
    work_off()
    assert team.pairs() == pairs


def test_the_hub_folder_comes_as_a_zip_with_its_card(team):
    api = Api(team.owner)
    team.load(("4", "IV", "train"))
    api("PATCH", ROMAN, {"licence": "cc-by-4.0"})
    card = zipfile.ZipFile(io.BytesIO(download(api, "format=hub"))).read("README.md").decode()
    assert "cc-by-4.0" in card
    assert "imported from rows.jsonl" in card


def test_an_owner_sets_up_a_dataset(team):
    api = Api(team.owner)
    Api(team.reviewer)("POST", "datasets", {"name": "Dates"}, expect=403)
    assert api("POST", "datasets", {"name": "ISO dates"}, expect=201)["slug"] == "iso-dates"
    api("POST", "datasets", {"name": "Other", "slug": "iso-dates"}, expect=409)
    terms = api("PATCH", "datasets/iso-dates/terms", '{"rate": 0.005, "budget": 100}')
    assert (terms["rate"], terms["review_rate"], terms["budget"]) == ("0.005", "0.00", "100.00")
    assert api("PATCH", "datasets/iso-dates/terms", {"budget": None})["budget"] is None
    assert api("PATCH", "datasets/iso-dates/plan", {"cron": "0 3 * * *"})["due_at"]
    assert [each["role"] for each in api("GET", "datasets")["results"]] == ["owner", "owner"]


def test_the_schema_is_valid_and_leaves_nothing_undescribed():
    schema = SchemaGenerator().get_schema(public=True)
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert "/api/v1/assignments/{id}/submit" in schema["paths"]


def test_a_comparison_with_now_finishes_while_the_dataset_moves_on(team):
    api = Api(team.owner)
    api("POST", f"{ROMAN}/versions", {"name": "empty"}, expect=201)
    team.load(("1", "I"))
    report = api("POST", f"{ROMAN}/comparisons", {"old": "empty"})
    team.load(("2", "II"))
    work_off()
    assert api("GET", f"{ROMAN}/comparisons/{report['id']}")["findings"]["added"] == 1
