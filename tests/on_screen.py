"""What a user does on a screen that has a form and its answer."""

from pathlib import Path

from playwright.sync_api import expect


def press(page, name):
    """Press a button, and wait until the screen has been drawn again."""
    heading = page.query_selector("h1")
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_function("old => !old.isConnected", arg=heading)


def click_again(page):
    """The second click of a double click, at whatever is now under the mouse."""
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def opened_by_two_clicks(page, control, event):
    """The "popup" or the "download" that a double click opens, of which there must be only one."""
    opened = []
    page.on(event, note := lambda each: opened.append(each))
    with page.expect_event(event):
        control.click()
    click_again(page)
    page.evaluate("fetch('/static/icon.svg').then(() => null)")  # a second would come before it
    page.remove_listener(event, note)
    (only,) = opened
    return only


def answer(page):
    expect(page.locator("#answer footer")).to_be_visible()
    return " ".join(page.locator("#answer").inner_text().split())


def saved(page, label):
    link = page.get_by_role("link", name=label, exact=True)
    return Path(opened_by_two_clicks(page, link, "download").path())
