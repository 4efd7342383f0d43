import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from processes import PATIENCE
from served import Server

# What is wrong with the screen for somebody on a phone, or with a screen reader, or poor sight.
AUDIT = """() => {
  const faults = [];
  const shown = [...document.querySelectorAll("body *")].filter((each) => each.checkVisibility());
  if (document.documentElement.scrollWidth > innerWidth) faults.push("it scrolls sideways");
  const rgb = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => {
    const part = colour[at] / 255;
    return sum + weight * (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  }, 0.05);
  const behind = (each) => {
    const colour = rgb(getComputedStyle(each).backgroundColor);
    return colour[3] === 0 ? behind(each.parentElement) : colour;
  };
  for (const each of shown) {
    const isNamed = each.labels?.length || each.ariaLabel || each.hasAttribute("alt");
    if (each.matches("input, select, textarea, img") && !isNamed) faults.push(each.outerHTML);
    if ([...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim())) {
      const ratio = light(rgb(getComputedStyle(each).color)) / light(behind(each));
      if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`faint: ${each.textContent}`);
    }
  }
  const ids = [...document.querySelectorAll("[id]")].map((each) => each.id);
  return [...faults, ...ids.filter((id, at) => ids.indexOf(id) < at)];
}"""


@pytest.fixture(scope="session")
def _one_server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("served"))
    yield started
    started.stop()


@pytest.fixture(scope="module")
def server(_one_server):
    """Starting one is dear, so all modules share it. Each finds no night, set or game there."""
    for kind in ("night", "cards", "call"):
        shutil.rmtree(_one_server.folder / "outputs" / "page" / kind, ignore_errors=True)
    return _one_server


@pytest.fixture(scope="module")  # Playwright's event loop must be gone before other tests run
def browser():
    chromium = shutil.which("chromium")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    assert chromium, ".ci/run should have installed it"
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    """A tab, which must end with no error in its console and no request to anywhere else."""
    context = browser.new_context(base_url=server.address)
    context.set_default_timeout(1000 * PATIENCE)
    faults, requests = [], []

    def note(message):
        # A test that stops a server of its own cuts short what the tab was asking of it.
        url = message.location["url"]
        is_of_another = not url.startswith(server.address)
        if message.type == "error" and not (is_of_another and "net::ERR_" in message.text):
            faults.append(f"{url}: {message.text}")

    context.on("console", note)
    context.on("weberror", lambda each: faults.append(each.error))
    context.on("dialog", lambda each: (faults.append(each.message), each.dismiss()))
    context.on("request", lambda each: requests.append(each.url))
    yield context.new_page()
    context.close()
    assert faults == []
    assert [url for url in requests if not url.startswith("http://127.0.0.1:")] == []


@pytest.fixture
def audit(page):
    """Check the screen as it stands, on a narrow phone and then on a laptop."""

    def check():
        for width in (320, 1280):
            page.set_viewport_size({"width": width, "height": 720})
            assert page.evaluate(AUDIT) == []

    return check
