"""A judged task of two rounds, played by hand and then looked at."""

from pathlib import Path

from playwright.sync_api import expect

from tests.judged_suite import flags, judge_server


def test_each_round_and_verdict_is_shown_as_text(page, start, antrap, judged_suite):
    with judge_server(fails=("second",)) as server:
        settings = "--suite", "say", "--tasks", "Rounds", "--traps", "none", *flags(server)[:4]
        process, address = start("play", *settings, "--out", "me")
        page.goto(address)
        page.get_by_role("button", name="Start").click()
        for word, earlier in (("first", []), ("second", ["Done: Say <b>first</b>."])):
            expect(page.locator("#goal")).to_have_text(f"Say <b>{word}</b>.")
            expect(page.locator("#earlier li")).to_have_text(earlier)
            expect(page.locator("#answer")).to_have_value("")
            page.fill("#answer", f"<u>{word}</u>")
            page.get_by_role("button", name="The task is done").click()
        expect(page.locator("#message")).to_contain_text("It was the last")
        assert process.wait(30) == 0

    antrap("report", "me", "--html", "pages")
    page.goto(Path("pages/index.html").resolve().as_uri() + "#/episodes")
    page.get_by_role("link", name="say/Rounds").click()
    expect(page.locator(".rounds [aria-current]")).to_contain_text("Say <b>first</b>.")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".rounds [aria-current]")).to_contain_text("Say <b>second</b>.")
    expect(page.locator(".case .chip")).to_have_text(["pass", "fail"])
    expect(page.locator(".case").last.locator("dd")).to_have_text(["It <i>is</i> so.", "<u>second</u>", "second"])
    expect(page.locator(".diagnosis h3")).to_have_text("Why it failed: claimed falsely")
    expect(page.locator(".findings td")).to_have_text(["The judge’s pass, against “second”", "It <i>is</i> so."])
