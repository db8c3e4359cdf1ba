import base64
import re

import pytest
from playwright.sync_api import sync_playwright

SCROLLED_LABELS = """table => {
    const count = [...table.rows].some(row => row.cells[0].innerText == "") ? 2 : 1;
    const labels = [...table.rows].flatMap(row => [...row.cells].slice(0, count));
    const places = () => labels.map(cell => Math.round(cell.getBoundingClientRect().left));
    const before = places(), frame = table.parentElement;
    frame.scrollLeft = table.offsetWidth;
    const moved = places().some((place, number) => Math.abs(place - before[number]) > 1);
    const room = frame.getBoundingClientRect().right - labels.at(-1).getBoundingClientRect().right;
    return { scrolled: frame.scrollLeft > 0, moved, room };
}"""


def smallest_text(source, width):
    """In pixels, in a picture that is shown so wide."""
    svg = base64.b64decode(source.partition(",")[2]).decode()
    scale = width / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
    return scale * min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", svg)))


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (1400, "screen"), (700, "print")])
def test_the_page_is_whole_offline_and_readable_in_its_window(sample_report, program, width, media):
    address = (sample_report[0] / "report.html").as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser", "google-chrome"))
        page = browser.new_page(viewport={"width": width, "height": 800})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.emulate_media(media=media)
        page.goto(address)
        assert (requests, errors) == ([address], [])
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        visible = "[...document.images].filter(image => image.checkVisibility())"
        images = page.evaluate(f"{visible}.map(image => image.naturalWidth > 0 && image.alt.length > 20)")
        assert images == [True] * len(sample_report[1].figures)
        assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
        assert page.get_by_role("note").bounding_box()["y"] < 300
        shown = page.evaluate(f"{visible}.map(image => [image.src, image.width])")
        assert min(smallest_text(*image) for image in shown) >= 10
        tables = page.evaluate(f"[...document.querySelectorAll('table')].map({SCROLLED_LABELS})")
        scrolled = [table for table in tables if table["scrolled"]]
        assert len(scrolled) > 10 or width > 360
        assert [table for table in scrolled if table["moved"] or table["room"] < 120] == []
        page.emulate_media(media="print")
        assert page.evaluate(f"{visible}.every(image => image.naturalWidth > 600)")
