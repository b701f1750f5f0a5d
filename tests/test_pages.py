"""The HTML pages, in Chromium."""

import json
import shutil

import pytest

from project import EXAMPLE, FULL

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
    page.fill("#search", "DELIVERY date")
    assert listed(page) == ["tools/refunds"]
    page.fill("#search", "")
    page.select_option("#status", "missing")
    assert listed(page) == ["tools/shipping"]
    page.select_option("#status", "")
    page.click("text=Quoted bytes")
    assert listed(page)[0] == "packages/agent"
    page.click("#rows >> text=tools/refunds")
    for part in ("stale-quote", "Orders older than <days>", "Fixed for each request.", "src/index.ts:7"):
        assert part in page.inner_text("dialog")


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
    steps = page.locator(".step")
    assert [steps.nth(n).locator(".lost").count() for n in range(steps.count())] == [0, 0, 0, 2, 3, 3]
    assert "</script><script>" in steps.nth(3).text_content() and "tools/orders" in steps.nth(5).text_content()
    assert page.locator("img, script").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 390
