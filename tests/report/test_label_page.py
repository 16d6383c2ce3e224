from urllib.parse import urlsplit

from spacy_ds_wsd.corpora.reading import read_labelled


def test_labelling_by_keyboard_through_a_crash(page, expect, server, awkward, tmp_path):
    texts = [f"{text} {n}" for text in awkward.values() for n in range(2)]
    markup, hebrew = awkward
    source, output = tmp_path / "texts.txt", tmp_path / "labels.jsonl"
    source.write_text("\n".join(texts), "utf-8")
    arguments = source, "--term", "bank", "--output", output
    process, address = server(*arguments)
    page.goto(address)
    text, given = page.locator("#text"), []

    def saved():
        return [(record.text, *record.marks[0].labels) for record in read_labelled(output)]

    def answer(key, *label, typed=False):
        expect(text.locator("*")).to_have_text(["bank"])  # the mark, and no element of the text's
        shown = text.text_content()
        direction = text.evaluate("text => getComputedStyle(text).direction")
        assert direction == ("rtl" if shown.startswith(awkward[hebrew]) else "ltr")
        page.keyboard.press(key)
        if typed:
            page.keyboard.type(*label)
            page.keyboard.press("Enter")
        expect(page.locator("#last")).to_have_text(f"Last: bank → {(*label, 'skipped')[0]}")
        given.append((shown, *label))
        assert saved() == given

    answer("a", markup, typed=True)
    answer("a", f"{hebrew} 1 sau", typed=True)  # keys that are typed into the box do nothing else
    expect(page.locator(".sense b")).to_have_text([markup, f"{hebrew} 1 sau"])
    answer("s")
    page.keyboard.press("u")
    expect(text).to_have_text(given.pop()[0])
    assert saved() == given
    answer("1", markup)

    process.kill()
    process.wait()
    page.keyboard.press("1")
    expect(page.locator("#message")).to_contain_text("does not answer")
    server(*arguments, port=urlsplit(address).port)
    page.keyboard.press("1")
    expect(page.locator("#message")).to_contain_text("restarted")
    answer("2", f"{hebrew} 1 sau")
    expect(page.locator("#done")).to_be_visible()
    expect(page.locator("#status")).to_have_text("The model is up to date")
    assert sorted(one[0] for one in given) == sorted(texts)
