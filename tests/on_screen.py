"""What a user does on a screen that has a form and its answer."""

from pathlib import Path

from playwright.sync_api import expect


def press(page, name):
    """Press a button, and wait until the screen has been drawn again."""
    heading = page.query_selector("h1")
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_function("old => !old.isConnected", arg=heading)


def answer(page):
    expect(page.locator("#answer footer")).to_be_visible()
    return " ".join(page.locator("#answer").inner_text().split())


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=label, exact=True).click()
    return Path(download.value.path())
