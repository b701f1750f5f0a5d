"""The edges of comparing a quote with some texts. In a text, `${x}` is a hole and `⟨a|b⟩` a choice."""

import re

import pytest

from kvdoc.link.quotes.corpus import compare
from kvdoc.link.values import Alternatives, Hole, Literal

HELD, NOTHING_NEAR = "held", "nothing near"


def parts_in(text, path, line=1):
    parts = []
    for piece in filter(None, re.split(r"(⟨[^⟩]*⟩|\$\{x\})", text)):
        if piece[0] == "⟨":
            parts.append(Alternatives(tuple(parts_in(option, path, line) for option in piece[1:-1].split("|"))))
        else:
            parts.append(Hole("x") if piece == "${x}" else Literal(piece, path, line, 1))
        line += piece.count("\n")
    return tuple(parts)


def compared(quote, texts):
    """Each difference: its line in the quote, its text and line, its words, and what `--fix` would put in."""
    result = compare(quote, [parts_in(text, name) for name, text in zip("abcde", texts, strict=False)])
    drifts = [
        f"{one.quote_line + 1} {one.source.path}:{one.source.line} {one}"
        + ("" if one.mend is None else f" => {quote[: one.start][-4:]}{one.mend}{quote[one.end :][:4]}")
        for one in result.drifts
    ]
    return drifts or (HELD if result.held else NOTHING_NEAR)


# These hold today's verdicts at the edge of each threshold, so that a change to one is seen.
EDGES = [
    ('<x>)', [','], HELD),
    ('Be <x>', ['Be'], HELD),
    ('Be ```', ['Be', 'Be ```'], HELD),
    ('Ask first Be brief.', ['Ask first Be'], ['1 a:1 Ask first Be [-brief.-] => t Be']),
    ('Ask first\nBe brief.', ['Ask first\nBe'], ['2 a:2 Ask first Be [-brief.-] => t\nBe']),
    ('Be brief. Ask first', ['brief. Ask first'], ['1 a:1 [-Be-] brief. Ask first => brie']),
    ('promise a ... date.', ['now promise a date.'], HELD),
    ('promise a\nYou are in ...', ['You are in ...'], NOTHING_NEAR),
    ('Ask first\nBe brief. !', ['! first\nBe brief.'], ['1 a:1 [-Ask-] {+!+} first Be brief. => ! firs']),
    ('Ask first Be ... please', ['Ask first Be ${x}'], HELD),
    ('Never promise a date.', ['Never promise a ```'], ['1 a:1 Never promise a [-date.-] {+```+}']),
    ('Never promise a date.', ['``` promise a date.'], ['1 a:1 [-Never-] {+``+} promise a date.']),
    ('Be brief.', ['⟨Be brief.|Be brief. ${x}⟩\n${x}'], NOTHING_NEAR),
    ('Look the order\n!', ['Look the order up before'], ['2 a:1 Look the order [-!-] {+up before+} => rder up before']),
    ('Be ,', ['Be ⟨brief. say so.\na-${x})|Be brief.⟩'], NOTHING_NEAR),
    ('- parcel is lost.', ['Offer a the parcel is lost.'], ['1 a:1 [---] {+a the+} parcel is lost.']),
    ('Be brief.\na-... and ...', ['Be brief. a-${x} too'], HELD),
    ('Ask first', ['⟨Ask first\nand then|Ask\nand then⟩'], HELD),
    ('Be brief.\nAsk first', ['Be brief.\nAsk\nAsk first'], ['2 a:3 Be brief. Ask {+Ask+} first => \nAsk\nAsk firs']),
    ('Be brief. and then Ask first', ['Be brief. Ask first'], ['1 a:1 Be brief. [-and then-] Ask first']),
    ('Ask first\nBe brief.', ['(${x} and ${x} first\nBe brief.'], HELD),
    ('Ask first\n<x> Be brief. my <x>)', ['Ask first\nBe brief.'], ['2 a:2 … Be brief. [-my …)-]']),
    ('Ask first\nNever promise a date.', ['Never promise a date.'], HELD),
    ('Be brief.\nNever promise a date.', ['Never promise a date.'], HELD),
    ('Never promise a date.\n<x>', ['Never ``` promise a date.', '-'], ['1 a:1 Never {+`+} promise a date.']),
    ('Never promise a date.\n<x>', ['Never promise a ${x} and ${x}'], HELD),
    ('Never promise a date.\nBe ...', ['Never promise a date.\n${x}'], HELD),
    ('Never promise a ```', ['Never promise a ${x}\nYou are in ${x}'], HELD),
    ('Never promise a <x> <x> and <x>', ['Never promise a now brief.'], ['1 a:1 Never promise a [-… … and …-] {+now brief.+}']),
    ('Never promise a date. <x> Be brief.', ['${x} a date. Be brief.'], HELD),
    ('Never promise a date.\na-<x> too', ['Never promise a date.\n${x}'], HELD),
    ('a-<x> too Ask first', ['Ask first ${x} ${x}', 'a-<x> too Ask first'], HELD),
    ('Look the order (<x>', ['Look the order up before you answer. (${x}'], ['1 a:1 Look the order {+up+} (…']),
    ('Never promise a date.\nYou are in <x>', ['Never promise a date. ${x}'], ['2 a:1 promise a date. [-You are in-] …']),
    ('Ask first Be brief. Never <x> a date.', ['Ask brief. Never promise a date.'], ['1 a:1 Ask [-first Be-] brief. Never …']),
    ('Ask first Never promise a\nAsk first', ['! Ask first Never promise a date.'], HELD),
    ('Never promise a date.\nBe brief. <x> too', ['Never promise\n${x}\nBe brief.'], ['2 a:3 . Be brief. [-… too-]']),
    ('Look the order up very well indeed', ['Look the order up before you answer.'], NOTHING_NEAR),
    ('Never promise a date.', ['Never promise a\nYou are in ${x}\nvery well indeed'], ['1 a:2 Never promise a [-date.-] {+You are in+}']),
    ('Be brief.\nNever promise Be brief.', ['Be brief.\nNever promise a date. ${x}'], ['2 a:2 brief. Never promise [-Be brief.-] {+a date. …+}']),
    ('you answer. <x> Ask first', ['Look the order up before you answer.\nAsk first'], HELD),
    ('Never promise a date.\nAsk ... and ...', ['${x} promise a date.\nAsk first\n```'], ['2 a:2 a date. Ask [-… and …-] {+first ```+}']),
    ('<x> order Note: up before you answer.', ['up before you answer.', 'Be brief. Ask first'], HELD),
    ('Be brief.\nNever a-... and ... or ... a date.', ['Be brief.\nNever promise a date. now'], NOTHING_NEAR),
    ('Look the (... and ... or ... before you answer.', ['Look the order up before you answer.'], NOTHING_NEAR),
    ('Ask first Be brief. Never ... a date.', ['Ask first Be brief. Never promise a my ${x} too'], ['1 a:1 Be brief. Never [-… a date.-] {+promise a my … too+}']),
    ('please\na date. Ask first ,', ['⟨Never promise a date. Ask|${x} promise a date. Ask⟩ first'], ['1 a:1 [-please-] {+… promise+} a date. Ask => <x> promise a da']),
    ('Look the order up before you\nLook the order up before you answer.', ['Look the order up now'], ['2 a:1 Look the order up [-before you answer.-] {+now+}']),
    ('Look the order up before ... date.', ['Look the order up ${x} and ${x} Never promise a date.'], HELD),
    ('Never promise a date.\nAsk first Be brief.', ['Never promise a date.\n\n-', 'Never promise ${x}'], ['2 a:3 promise a date. [-Ask first Be brief.-] {+-+}']),
    ('Look the order up before you answer.', ['Look the order ⟨up before you Be brief. answer.|Be brief.⟩'], ['1 a:1 order up before you {+Be+} answer.']),
    ('Never promise a date. <x> <x> brief.', ['Never promise a date. ! brief.', 'Never promise a date. Be brief.'], HELD),
    ('very well indeed a refund only when the parcel is lost.', ['Offer a say so. only when the parcel is lost.'], ['1 a:1 [-very well indeed a refund-] {+Offer a say so.+} only when the parcel']),
    ('Never promise a date. Be brief. Never promise a date.', ['please promise a date. Be brief.\nYou are in ${x}', 'Never promise a date.'], HELD),
    ('Offer a <x> only when the parcel is lost.\nNever promise a date. Be brief.', ['${x}\n\nNever promise a date. Be brief. -', 'Be brief.'], ['1 a:1 [-Offer a … only when the parcel is lost.-] {+…+} Never promise a date']),
    ('Offer a refund only when the parcel is lost.\n<x>', ['say so.\na refund only when the parcel is lost. and then', 'Offer a refund only'], HELD),
    ('Ask first Never promise a date. with great care and much thought', ['Ask first Never promise ${x} date.\n${x}', 'with great care and much'], HELD),
    ('Never promise a date. Offer a refund only when the parcel is Offer a refund only when is lost. Ask first', [', a refund only when the ${x}'], ['1 a:1 [-Never promise a date. Offer-] {+,+} a refund only when', '1 a:1 [-parcel is Offer-] {+,+} a refund only when', '1 a:1 a refund only when [-is lost. Ask first-] {+the …+}']),
    ('Look the order up before you answer. Be brief.', ['Look Look the order up before you answer. before you answer. Be brief.', 'Look the order up'], ['1 a:1 before you answer. {+before you answer.+} Be brief. => wer. before you answer. Be b']),
    ('Never promise ... Write to the carrier about each late parcel in town today.', ['Never promise a date.', 'promise ... Write to the carrier ${x}'], HELD),
    ('a-...) parcel is lost.\nAsk first Never promise a date.', ['${x} first Never promise a date.', 'a-...) parcel is lost. my ${x} and ${x} or ${x}'], HELD),
    ('Never promise a date. Offer a refund only <x> is lost.', ['Never promise a date. Offer a refund\n${x}\n⟨when the parcel|when the parcel please⟩ is lost.'], HELD),
    ('Look the order up before you answer. Look the order up before you answer. Look the order up before you answer.', ['Look the order ${x} before you and then'], ['1 a:1 [-answer.-] Look the order up', '1 a:1 [-answer.-] Look the order up', '1 a:1 order up before you [-answer.-] {+and then+}']),
    ('Look the order up before you answer. (... and ... or ...', ['Look the order up with great care and much thought you answer.', 'answer. (... and ... or ... ${x}'], ['1 a:1 Look the order up [-before-] {+with great care and much thought+} you answer. (', '1 a:1 before you answer. [-(… and … or …-]']),
    ('Never promise a date. Be Write to the carrier about each late parcel in town today. a refund only when the parcel is lost.', ['Never promise a date. ${x} is lost.'], HELD),
    ('Write to the carrier about each late parcel in town Write to the carrier about each late parcel in town today.', ['Write to the ${x} about each late parcel in town today.'], HELD),
    ('Ask first Write to the carrier about one two three four five six seven eight late parcel in town today.\n\nLook the order up before you answer.', ['Ask first Write to the carrier about today.'], ['1 a:1 to the carrier about [-one two three four five six seven eight late par …  town today. Look the order up before you answer-] {+today+}.']),
]  # fmt: skip


@pytest.mark.parametrize(("quote", "texts", "verdict"), EDGES)
def test_edges(quote, texts, verdict):
    assert compared(quote, texts) == verdict


A = "Look the order up before you answer the customer."
B = "Offer a refund only when the parcel is lost."


def words(start, stop):
    return " ".join(f"w{n}" for n in range(start, stop))


@pytest.mark.parametrize("before", [0, 1990, 3990, 4100, 5995, 9000])
@pytest.mark.parametrize("after", [0, 6000])
def test_a_quote_is_found_anywhere_in_a_long_text(before, after):
    text = f"{words(0, before)}\n{A} {B}\n{words(20_000, 20_000 + after)}"
    assert compared(f"{A} {B}".replace("only", "just"), [text]) == [
        "1 a:2 . Offer a refund [-just-] {+only+} when the parcel is => fund only when"
    ]


@pytest.mark.parametrize(("shared", "is_near"), [(30, True), (29, False)])
def test_a_long_shared_stretch_is_near(shared, is_near):
    verdict = compared(f"{words(0, shared)} {words(100, 140)}", [f"{words(0, shared)} {words(200, 240)}"])
    assert (verdict != NOTHING_NEAR) is is_near


def test_a_long_difference_keeps_its_ends():
    [drift] = compared(f"{A} {words(0, 40)} {B}", [f"{A} {B}"])
    assert (
        "[-w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w1 …  w28 w29 w30 w31 w32 w33 w34 w35 w36 w37 w38 w39-]"
        in drift
    )
    [drift] = compared(f"{A} {'x' * 100} {B}", [f"{A} {B}"])
    assert "x" * 100 in drift


@pytest.mark.parametrize(("filler", "verdict"), [(3, HELD), (4, NOTHING_NEAR)])
def test_only_the_likeliest_texts_are_tried(filler, verdict):
    scrambled = "customer. answer the you answer before you up before order up the order Look the, the customer"
    assert (
        compared(A, [*[scrambled + f" {words(0, 30)}"] * filler, "Look the order ${x} answer the customer."]) == verdict
    )


def test_work_is_added_up(monkeypatch):
    quote, text = "a b " * 10 + "c", "a b " * 10 + "d"
    for budget, gives_up in ((221, True), (222, False)):
        monkeypatch.setattr("kvdoc.link.quotes.corpus.MAX_WORK", budget)
        assert compare(quote, [parts_in(text, "a")]).too_repetitive is gives_up


@pytest.mark.parametrize(
    ("quote", "text", "verdict"),
    [
        (f"<rules>{A}</rules>", f"<rules>{A}</rules> {{x}}", HELD),
        (f"{A}\n[...]\n{B}", f"{A}\n{words(0, 9)}\n{B}", HELD),
        (f"{A} … {B}", f"{A}\n{words(0, 9)}\n{B}", HELD),
        (f"{A} <x> {B}", f"{A}\n{words(0, 4)}\n{B}", ["1 a:2 answer the customer. [-…-] {+w0 w1 w2 w3+} Offer a refund only"]),
        (f"{A} <x> {B}", f"{A}\n{words(0, 3)}\n{B}", HELD),
        (f"{A} <x>\n{B}", f"{A}\n- {words(0, 4)} -\n{B}", ["1 a:2 answer the customer. [-…-] {+- w0 w1 w2 w3 -+} Offer a refund only"]),
        (f"{A} so {B}", f"{A} ~~~ {B}", ["1 a:1 answer the customer. [-so-] {+~~~+} Offer a refund only"]),
    ],
)  # fmt: skip
def test_what_a_placeholder_may_stand_for(quote, text, verdict):
    assert compared(quote, [text]) == verdict
