"""Real Chromium against `start`."""

import re

import pytest
from playwright.sync_api import expect

from tests.processes import Site
from tests.team import roman_rows, write_jsonl

TRAINING = 240_000  # milliseconds; only so that a broken test ends


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, {"TEACHSET_HOME": str(tmp_path / "home")}) as site:
        yield site


def sign_in(page, name, password):
    page.get_by_label("E-mail address").fill(f"{name}@example.com")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    return page


def follow(page, name):
    page.get_by_role("link", name=re.compile(rf"^{name}\b")).first.click()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_the_whole_loop(site, new_page, tmp_path):
    *rows, unlabelled = roman_rows(701)
    rows += [row for row in roman_rows(0, 40, seed=1) if row["input"] != unlabelled["input"]]
    planted = rows[0]
    right, planted["output"] = planted["output"], "DLD"
    file = write_jsonl(tmp_path / "roman.jsonl", [*rows, {"input": unlabelled["input"]}])
    site.run("import", "roman", file)
    site.run("configure", "roman", "--rate=0.30", "--review-rate=0.05", "--effort=quick")
    site.run("configure", "roman", "--after-changes=0", "--most-relabels=1")
    roles = ("contributor", "reviewer", "owner")
    passwords = {role: site.add_user(role, "roman", role)[0] for role in roles}
    site.start()
    contributor = sign_in(new_page(site.address, 390), "contributor", passwords["contributor"])
    reviewer, owner = (sign_in(new_page(site.address), role, passwords[role]) for role in roles[1:])

    follow(contributor, "Answer")
    expect(contributor.locator("#input")).to_have_text(unlabelled["input"])
    contributor.keyboard.type(unlabelled["output"])
    contributor.reload()
    expect(contributor.get_by_label("Output")).to_have_value(unlabelled["output"])
    contributor.keyboard.press("Enter")
    expect(contributor.get_by_text("0.30 USD in review")).to_be_visible()

    follow(reviewer, "Review")
    expect(reviewer.get_by_label("Output")).to_have_value(unlabelled["output"])
    press(reviewer, "Approve")
    expect(reviewer.locator("#earned")).to_contain_text("0.05 USD")
    follow(contributor, "Earnings")
    expect(contributor.locator("#earned")).to_contain_text("0.30 USD")

    follow(owner, "roman")
    press(owner, "Train now")
    expect(owner.get_by_role("progressbar")).to_be_visible()
    accuracy = re.compile(r"(9\d|100)\.\d%\s+n = \d+ · 95%: ")
    expect(owner.locator("#test-accuracy")).to_contain_text(accuracy, timeout=TRAINING)
    expect(owner.get_by_role("img", name="Loss by training step")).to_be_visible()
    expect(owner.locator("#suspects tbody tr").first).to_contain_text("DLD")

    contributor.goto(f"{site.address}/d/roman/")
    expect(contributor.locator("#input")).to_have_text(planted["input"])
    expect(contributor.get_by_label("Output")).to_have_value("DLD")
    contributor.get_by_label("Output").fill(right)
    press(contributor, "Submit")
    expect(contributor.locator("#done")).to_have_text("Submitted.")
    reviewer.reload()
    expect(reviewer.get_by_text("Correction")).to_be_visible()
    reviewer.keyboard.press("Enter")
    expect(reviewer.locator("#done")).to_have_text("Approved.")
    follow(contributor, "Earnings")
    expect(contributor.locator("#earned")).to_contain_text("0.60 USD")

    press(owner, "Train now")
    expect(owner.get_by_role("heading", name="Run by run")).to_be_visible(timeout=TRAINING)
    expect(owner.locator("#suspects")).not_to_contain_text("DLD")
    follow(owner, "Examples")
    owner.get_by_label("Search", exact=True).fill(planted["input"])
    expect(owner).to_have_url(re.compile(f"q={planted['input']}"))
    owner.get_by_role("link", name=planted["input"], exact=True).click()
    expect(owner.get_by_label("Output")).to_have_value(right)
    expect(owner.locator(".history")).to_contain_text("approved by reviewer@example.com")


def test_a_first_visitor_sets_up_imports_curates_and_invites(site, new_page, tmp_path):
    file = tmp_path / "problems.csv"
    file.write_text('story,gist,note\nA long tale,Short,x\n"<b>Two\nlines</b>",,y\n')
    site.start()
    owner = new_page(re.search(r"\S+/setup/\S+", site.said)[0])
    owner.get_by_label("E-mail address").fill("owner@example.com")
    owner.get_by_label("Password").fill("a long pass phrase")
    press(owner, "Become the owner")
    follow(owner, "New dataset")
    owner.get_by_label("Name", exact=True).fill("Problems")
    owner.get_by_label("Rewrites").check()
    press(owner, "Create the dataset")

    owner.get_by_label("File").set_input_files(file)
    press(owner, "Upload and preview")
    expect(owner.get_by_role("button", name="Import")).to_be_disabled()
    owner.get_by_label("Input", exact=True).select_option("story")
    owner.get_by_label("Output", exact=True).select_option("gist")
    expect(owner.get_by_role("cell", name="Short", exact=True)).to_be_visible()
    press(owner, "Dry run")
    expect(owner.get_by_text("Nothing has been kept")).to_be_visible()
    press(owner, "Import")
    follow(owner, "See the examples")
    owner.get_by_label("Select all on this page").check()
    owner.get_by_label("Tag", exact=True).last.fill("first batch")
    press(owner, "Tag")
    expect(owner.get_by_text("first batch")).to_have_count(2)
    follow(owner, "Export all")
    with owner.expect_download() as download:
        press(owner, "Download")
    assert '"metadata":{"note":"x"}' in download.value.path().read_text()

    follow(owner, "Settings")
    follow(owner, "People")
    owner.get_by_label("E-mail address").fill("newcomer@example.com")
    press(owner, "Add")
    newcomer = new_page(owner.locator(".copyable").inner_text())
    for box in newcomer.locator("[type=password]").all():
        box.fill("another pass phrase")
    press(newcomer, "Save the password")
    follow(newcomer, "Answer")
    expect(newcomer.locator("#input")).to_have_text("<b>Two lines</b>")
    press(newcomer, "Insert the original")
    expect(newcomer.get_by_label("Concise version")).to_have_value("<b>Two\nlines</b>")
    newcomer.keyboard.press("Control+A")
    newcomer.keyboard.type("One\nand two")
    newcomer.keyboard.press("Control+Enter")
    expect(newcomer.locator("#done")).to_have_text("Submitted.")

    follow(owner, "Review")
    expect(owner.locator(".preview")).to_have_text("One and two")
    owner.get_by_label("Reason").fill("Too short")
    owner.keyboard.press("Enter")
    expect(owner.locator("#done")).to_have_text("Rejected.")
    follow(newcomer, "My work")
    expect(newcomer.get_by_text("Reason: Too short")).to_be_visible()

    owner.goto(f"{site.address}/api/v1/docs")
    expect(owner.get_by_text("/assignments/{id}/submit")).to_be_visible()
