"""A built report, opened from disk in headless Chromium."""

import shutil
from urllib.parse import unquote, urlparse

import pytest
from playwright.sync_api import sync_playwright

LOOK = """() => ({
    links: [...document.querySelectorAll("a[href]")].map(each => each.href),
    ids: [...document.querySelectorAll("[id]")].map(each => each.id),
    no_alt: [...document.querySelectorAll("article img")].filter(each => !each.alt).length,
    no_csv: document.querySelectorAll("div.exhibit[id]:not(:has(a))").length,
    raw_maths: document.querySelectorAll(".math:not(:has(mjx-container))").length,
    too_wide: document.documentElement.scrollWidth > innerWidth,
})"""


def faults_of(report):
    """Whatever a reader would meet that is broken, remote or cut off on a phone."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    faults, seen = [], {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        for file in (file for file in report.rglob("*.html") if "_static" not in file.parts):
            page.goto(file.as_uri())
            page.evaluate("window.MathJax?.startup?.promise")
            seen[str(file)] = page.evaluate(LOOK)
        page.goto(f"{(report / 'search.html').as_uri()}?q=gallery")
        page.wait_for_selector("#search-results a[href^='gallery.html']")

    for file, found in seen.items():
        flaws = ("no_alt", "no_csv", "raw_maths", "too_wide")
        faults += [f"{file}: {flaw}" for flaw in flaws if found[flaw]]
        for link in map(urlparse, found["links"]):
            target = unquote(link.path)
            has_place = not link.fragment or link.fragment in seen.get(target, {"ids": []})["ids"]
            if link.scheme != "file" or not (report / target).is_file() or not has_place:
                faults.append(f"{file}: {link.geturl()}")
    return faults
