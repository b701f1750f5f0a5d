"""The HTML pages, in Chromium."""

import json
import shutil

import pytest

from project import EXAMPLE, FULL, TOOL

HOSTILE = '</script><script>document.title="hacked"</script><img src=x onerror=alert(1)> [go](javascript:alert(1))'


@pytest.fixture
def visit(browser, project):
    complaints = []

    def open_page(*arguments, width=1200):
        project.run(*arguments, "--output", "page.html")
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url.endswith("/page.html") or complaints.append(request.url))
        page.goto((project.root / "page.html").as_uri())
        return page

    yield open_page
    assert complaints == []


def listed(page):
    return page.locator("#rows button").all_inner_texts()


def test_search_filter_sort_and_open(visit):
    page = visit("report", EXAMPLE)
    assert "8/9" in page.inner_text(".figures") and page.locator(".tile").count() == 10
    assert page.locator(".breaking .chip").all_inner_texts() == ["triage"]
    page.fill("#search", "REFUNDS")
    assert listed(page) == ["tools/refunds", "packages/agent"]
    page.fill("#search", "")
    page.select_option("#status", "missing")
    assert listed(page) == ["tools/shipping"]
    page.select_option("#status", "")
    page.click("[data-sort=tokens]")
    tokens = [int(cell[1:] or 0) for cell in page.locator("#rows td:nth-child(4)").all_inner_texts()]
    assert tokens == sorted(tokens, reverse=True) and tokens[0] > 0
    assert page.locator("#tokens .cost").count() == sum(map(bool, tokens))
    page.click("#rows >> text=tools/refunds")
    for part in ("stale-quote", "Orders older than <days>", "a tool is defined", "src/index.ts:7", "To overrule"):
        assert part.lower() in page.inner_text("dialog").lower()
    sides = page.locator("dialog .side").all_inner_texts()
    assert sides[0].startswith("README") and sides[1].startswith("Source") and "[-" not in page.inner_text("dialog")
    assert page.locator("dialog del, dialog ins").count() >= 1


def test_the_address_holds_the_view(visit):
    page = visit("report", EXAMPLE)
    page.fill("#search", "tools/")
    page.select_option("#status", "documented")
    page.click("[data-sort=path]")
    page.click("[data-sort=path]")
    rows = listed(page)
    assert rows[:2] == ["tools/refunds", "tools/orders"]
    page.click("#rows >> text=tools/orders")
    page.reload()
    assert (listed(page), page.inner_text("#title")) == (rows, "tools/orders") and page.is_visible("dialog")
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")
    page.goto("about:blank")
    page.go_back()
    assert (listed(page), page.input_value("#status")) == (rows, "documented")


def test_the_first_screen_says_where_and_what(visit, repo):
    repo.package(None).write({"packages/README.md": "# Notes\n"}).commit()
    page = visit("report")
    assert repo.git("rev-parse", "--short=7", "HEAD").stdout.strip() in page.inner_text("header")
    assert "1 error" in page.inner_text("#tally") and "packages/README.md" in page.text_content("#uncovered")
    assert page.locator("#findings .finding").bounding_box()["y"] < 600
    repo.run("init")
    page = visit("report")
    assert "1 known" in page.inner_text("#tally") and page.locator("#findings .known").count() == 1
    assert page.locator("#findings .error").count() == 0


def test_a_readme_reads_as_written(visit, project):
    body = 'Title:\n\n```json\n{"a": 1}\n```\n\n| x | y |\n|---|---|\n| 1 | 2 |\n\n- outer\n  - inner\n\nFixed.'
    project.package(FULL.replace("Fixed.", body, 1))
    page = visit("report")
    page.click("#rows >> text=packages/a")
    text = page.inner_text(".readme")
    assert text.index("Title") < text.index('{"a": 1}') < text.index("inner")
    assert (page.locator(".readme td").count(), page.locator(".readme li li").count()) == (2, 1)


def test_names_are_found_first_and_told_apart(visit, project):
    names = {"a/vscode": "x", "b/vscode": "y", "azure-openai-tools": "@s/azure", "openai": "@s/openai"}
    for folder, name in names.items():
        project.write({f"packages/{folder}/package.json": json.dumps({"name": name}), f"packages/{folder}/a.ts": TOOL})
    page = visit("report")
    assert {"a/vscode", "b/vscode"} < set(page.locator("#findings .chip").all_inner_texts())
    for query in ("@s/openai", "openai"):
        page.fill("#search", query)
        assert listed(page)[0] == "packages/openai"
    page.fill("#search", "zebra")
    assert page.is_visible("#none")


def test_a_long_panel_scrolls_alone(visit, project):
    project.package(FULL.replace("Fixed.", "A line.\n\n" * 200 + "Fixed.", 1))
    page = visit("report", width=360)
    assert page.locator("#search").bounding_box()["y"] < 400
    page.click("#rows >> text=packages/a")
    behind = page.evaluate("scrollY")
    page.keyboard.press("Space")
    page.wait_for_function("() => document.getElementById('detail').scrollTop > 300")
    assert page.evaluate("scrollY") == behind and 0 <= page.locator("#close").bounding_box()["y"] < 200


def test_keyboard_and_phone(visit):
    page = visit("report", EXAMPLE, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.focus(".tile")
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#title") == "packages/compaction"
    page.keyboard.press("Escape")
    assert not page.is_visible("dialog")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_a_readme_stays_text(visit, project):
    project.package(FULL.replace("Fixed.", "Fixed. " + HOSTILE)).package(None, name="<img src=x>")
    page = visit("report")
    page.click("#rows >> text=packages/a")
    assert "<img src=x onerror" in page.inner_text("dialog")
    assert page.locator("img, dialog a").count() == 0 and page.title().startswith("kvdoc")


def test_a_large_report_draws_part_of_the_table_and_searches_all(visit, project):
    project.write({f"packages/g{n % 40}/p{n}/package.json": "{}" for n in range(2000)})
    page = visit("report")
    assert (page.locator(".tile").count(), page.locator("#rows tr").count()) == (2000, 300)
    page.fill("#search", "p1999")
    assert listed(page) == ["packages/g39/p1999"]


def test_the_trace_page(visit, project):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    project.write({"requests.jsonl": project.read("requests.jsonl").replace("cheerful", json.dumps(HOSTILE)[1:-1])})
    page = visit("trace", "requests.jsonl", width=390)
    assert [page.locator(".step").nth(n).locator(".lost").count() > 0 for n in range(6)] == [False] * 3 + [True] * 3
    assert "</script><script>" in page.text_content("#break-1-4")
    assert "tools/orders" in page.locator(".group", has=page.locator("#break-1-6")).inner_text()
    assert "tools/orders" in page.inner_text("#shares")
    assert page.locator("img, script").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 390


def test_one_break_among_many_requests_is_on_the_first_screen(visit, project):
    def line(system, *turns):
        messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
        return json.dumps({"model": "m", "system": system, "messages": messages}) + "\n"

    clean = "".join(line("Be brief today.", f"q{number}") for number in range(2499))
    project.write({"a.jsonl": clean + line("Be kind today.", "q1", "a", "b"), "b.jsonl": line("x", "y") * 2})
    page = visit("trace", "a.jsonl", "b.jsonl", width=390)
    found = page.locator("#break-1-2500")
    assert found.bounding_box()["y"] < 500 and page.evaluate("document.documentElement.scrollHeight") < 2000
    assert (found.locator("del").inner_text().strip(), found.locator("ins").inner_text().strip()) == ("brief", "kind")
    assert "a.jsonl #2500" in found.inner_text() and "messages 9" in found.inner_text()
    found.locator("a").click()
    assert page.url.endswith("#break-1-2500")
