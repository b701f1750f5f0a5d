"""What each provider caches, and what a break costs there."""

import json

import pytest

from project import FULL

LONG = "Answer questions on orders. " * 400
MARK = {"cache_control": {"type": "ephemeral"}}
POINT = {"cachePoint": {"type": "default"}}
URL = "https://api.anthropic.com/v1/messages"


def turns(count):
    return [{"role": ("user", "assistant")[at % 2], "content": f"Turn {at}."} for at in range(count)]


def text(words, *marks):
    return {"type": "text", "text": words, **(marks[0] if marks else {})}


def claude(count, system=LONG, url=URL, record=None, **fields):
    body = {"model": "claude-sonnet-4-6", "system": system, "messages": turns(count), **fields}
    return {"url": url, "body": body, **(record or {})}


def gpt(count, url="https://api.openai.com/v1/chat/completions", **fields):
    return {
        "url": url,
        "body": {"model": "gpt", "messages": [{"role": "system", "content": LONG}, *turns(count)], **fields},
    }


def converse(count, *system, model="us.anthropic.claude-sonnet-4-6", **fields):
    messages = [{"role": turn["role"], "content": [{"text": turn["content"]}]} for turn in turns(count)]
    return {
        "url": f"https://b/model/{model}/converse",
        "body": {"system": list(system), "messages": messages, **fields},
    }


def trace(project, *records):
    project.write({"log.jsonl": "".join(json.dumps(one) + "\n" for one in records)})
    return project.json("log.jsonl", command="trace")


def billed(number, url):
    return [text(f"x-anthropic-billing-header: {number}"), text(LONG, MARK)], url


CITED = {"role": "user", "content": [{"type": "document", "citations": {"enabled": True}}]}
HIT = {"response": {"usage": {"input_tokens": 9, "cache_read_input_tokens": 2700}}}
VERTEX = "https://v/publishers/anthropic/models/claude-sonnet-4-6:rawPredict"
AZURE = "https://a/openai/deployments/%s/chat/completions"
DEEPSEEK = "https://api.deepseek.com/chat/completions"
ROUTER = "https://openrouter.ai/api/v1/chat/completions"
EXPLICIT = {"prompt_cache_options": {"mode": "explicit"}}
PAIRS = {
    "no marker": (claude(1), claude(3), "not-cached"),
    "no marker, but short": (claude(1, "Be brief."), claude(3, "Be brief."), None),
    "no marker, below this model's minimum": (claude(1, model="claude-haiku-4-5"), claude(3, model="claude-haiku-4-5"), None),
    "no marker, but the provider counts a hit": (claude(1), claude(3, record=HIT), None),
    "another maker's model": (claude(1, model="kimi"), claude(3, model="kimi"), None),
    "a gateway's body": (claude(1, url=None), claude(3, url=None), None),
    "a first marker": (claude(1), claude(3, **MARK), None),
    "the marker is gone": (claude(1, **MARK), claude(3), "not-cached"),
    "18 blocks on": (claude(1, **MARK), claude(19, **MARK), None),
    "20 blocks on": (claude(1, **MARK), claude(21, **MARK), "not-cached"),
    "after the breakpoint": (claude(1, [text(LONG, MARK), text("1")]), claude(3, [text(LONG, MARK), text("2")]), None),
    "before it": (claude(1, [text("1"), text(LONG, MARK)]), claude(3, [text("2"), text(LONG, MARK)]), "system-changed"),
    "billing": (claude(1, *billed(1, URL)), claude(3, *billed(2, URL)), None),
    "billing on Vertex": (claude(1, *billed(1, VERTEX)), claude(3, *billed(2, VERTEX)), "system-changed"),
    "speed": (claude(1, **MARK), claude(3, speed="fast", **MARK), "parameter-changed"),
    "citations": (claude(1, **MARK), claude(1, messages=[*turns(2), CITED], **MARK), "parameter-changed"),
    "thinking, with only the system prompt cached": (claude(1, [text(LONG, MARK)]), claude(3, [text(LONG, MARK)], thinking={"type": "adaptive"}), None),
    "Claude through OpenRouter": (gpt(1, ROUTER, model="anthropic/claude-sonnet-4.5"), gpt(3, ROUTER, model="anthropic/claude-sonnet-4.5"), "not-cached"),
    "Claude through another gateway": (gpt(1, model="claude-sonnet-4.5"), gpt(3, model="claude-sonnet-4.5"), None),
    "cache key": (gpt(1, prompt_cache_key="a"), gpt(3, prompt_cache_key="b"), "parameter-changed"),
    "cache key at DeepSeek": (gpt(1, DEEPSEEK, prompt_cache_key="a"), gpt(3, DEEPSEEK, prompt_cache_key="b"), None),
    "default tier": (gpt(1), gpt(3, service_tier="auto"), None),
    "deployment": (gpt(1, AZURE % "a"), gpt(3, AZURE % "b"), "parameter-changed"),
    "explicit mode": (gpt(1, **EXPLICIT), gpt(3, **EXPLICIT), "not-cached"),
    "no cache point": (converse(1, {"text": LONG}), converse(3, {"text": LONG}), "not-cached"),
    "a model with none": (converse(1, {"text": LONG}, model="llama"), converse(3, {"text": LONG}, model="llama"), None),
    "a cache point": (converse(1, {"text": LONG}, POINT, {"text": "1"}), converse(3, {"text": LONG}, POINT, {"text": "2"}), None),
    "Converse's tools": (converse(1, {"text": LONG}, POINT), converse(3, {"text": LONG}, POINT, toolConfig={"tools": [{"toolSpec": {"name": "a"}}]}), "tools-changed"),
}  # fmt: skip


@pytest.mark.parametrize("name", PAIRS)
def test_verdicts(project, name):
    *records, cause = PAIRS[name]
    report = trace(project, *records)
    assert (report["requests"], [found["cause"] for found in report["breaks"]]) == (2, [cause] * bool(cause))


def test_a_run_of_tool_calls_is_one_block(project):
    calls = {"role": "assistant", "content": [{"type": "tool_use", "id": str(n)} for n in range(30)]}
    results = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": str(n)} for n in range(30)]}
    assert not trace(project, claude(1, **MARK), claude(1, messages=[*turns(1), calls, results], **MARK))["breaks"]


def test_a_note_after_a_messages_breakpoint_may_go(project):
    def first(*blocks):
        return claude(1, messages=[*turns(2), {"role": "user", "content": list(blocks)}])

    later = claude(5, **MARK)
    assert not trace(project, first(text("Turn 2.", MARK), text("A reminder.")), later)["breaks"]
    assert trace(project, first(text("Turn 2."), text("A reminder.", MARK)), later)["breaks"]


def test_cost_runs_from_the_last_usable_breakpoint(project):
    def lost(*marks):
        records = [claude(n, [text(LONG, *marks), text(f"Now 10:0{n}", MARK)]) for n in (1, 3)]
        return trace(project, *records)["lost_bytes"]

    assert (lost(), lost(MARK)) == (len(LONG) + len("\nNow 10:01"), len("\nNow 10:01"))


def test_cost_leaves_out_new_tools_and_media_and_follows_the_count(project):
    def record(count, tools, **more):
        picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 90_000}}
        found = gpt(count, tools=[{"name": name, "description": "word " * 900} for name in tools]) | more
        found["body"]["messages"][1]["content"] = [picture]
        return found

    report = trace(project, record(1, ""), record(3, "a"))
    assert len(LONG) < report["lost_bytes"] < len(LONG) + 200
    assert report["lost_tokens"] == -(-report["lost_bytes"] // 4)
    assert 5500 < trace(project, record(1, ""), record(3, "a", usage={"prompt_tokens": 8000}))["lost_tokens"] < 5800


@pytest.mark.parametrize(("ttl", "minutes", "expired"), [("5m", 4, False), ("5m", 6, True), ("1h", 59, False)])
def test_an_expired_entry_is_a_notice(project, ttl, minutes, expired):
    mark = {"cache_control": {"type": "ephemeral", "ttl": ttl}}
    records = [
        claude(n, record={"timestamp": f"2026-01-01T10:{at:02}:00Z"}, **mark) for n, at in ((1, 0), (3, minutes))
    ]
    report = trace(project, *reversed(records))
    assert (report["breaks"], [one["cause"] for one in report["notices"]]) == ([], ["expired"] * expired)


def test_counts_and_failures_are_not_requests(project):
    others = [
        claude(3, "Other.", url=VERTEX.replace("claude-sonnet-4-6", "count-tokens")),
        claude(3, "Other.", record={"status": 529}),
        claude(3, "Other.", record={"response": {"type": "error", "error": {"type": "overloaded_error"}}}),
        {"model": "m", "input": {"prompt": "A picture."}},
    ]
    report = trace(project, claude(1, **MARK), *others, claude(3, **MARK))
    assert [report[key] for key in ("requests", "skipped", "failed", "breaks")] == [2, 4, 2, []]


@pytest.mark.parametrize(
    ("record", "usage", "counts"),
    [
        (claude(1), {"input_tokens": 1, "cache_read_input_tokens": 2, "cache_creation_input_tokens": 4, "iterations": [{"input_tokens": 99}]}, (2, 7)),
        (converse(1), {"inputTokens": 1, "cacheReadInputTokens": 2, "cacheWriteInputTokens": 4}, (2, 7)),
        (gpt(1, DEEPSEEK), {"prompt_tokens": 7, "prompt_cache_hit_tokens": 2}, (2, 7)),
        ({"body": {"contents": []}}, {"promptTokenCount": 7}, (0, 7)),
        ({"body": {"model": "gemini-3", "input": "Hi"}}, {"total_input_tokens": 7, "total_cached_tokens": 2}, (2, 7)),
    ],
)  # fmt: skip
def test_each_providers_counts(project, record, usage, counts):
    assert tuple(trace(project, record | {"response": {"usage": usage}})["usage"][0]["provider"].values()) == counts


def test_what_the_provider_should_report(project):
    records = [
        claude(1, record=HIT, **MARK),
        claude(3, record=HIT, **MARK),
        claude(5, "New. " + LONG, record=HIT, **MARK),
    ]
    assert [one["expected"] for one in trace(project, *records)["usage"]] == [None, "hit", "miss"]


def test_a_history_reworded_on_every_turn(project):
    def aged(count, topic="order"):
        said = [
            turn | {"content": f"{turn['content']} {topic * 4} ({count - at} ago)"}
            for at, turn in enumerate(turns(count))
        ]
        return {"model": "m", "messages": said}

    report = trace(project, aged(3), aged(5), aged(7, "another matter"))
    assert [(found["request"], found["cause"]) for found in report["breaks"]] == [(2, "history-rewritten")]
    assert report["unpaired"] == 2 and "2 requests stayed unpaired" in project.run("trace", "log.jsonl").out


NOTES = "export const SYSTEM_PROMPT = `<notes>\n${notes}\n</notes>\nKeep the notes above up to date as you learn.`\n"
SENT = "Hello there, whoever you are.\n<notes>\n%s\n</notes>\nKeep the notes above up to date as you learn."


def test_a_holes_text_and_a_tools_description_have_an_owner(repo):
    helper = "const make = (name) => tool({ name, description: `Look a parcel up by its number, in ${land}.` })"
    repo.package(FULL, NOTES).package(FULL, helper, "b")

    def record(count, notes, land):
        tools = [{"name": "made_at_run_time", "description": f"Look a parcel up by its number, in {land}."}]
        return {"model": "m", "system": SENT % notes, "tools": tools, "messages": turns(count)}

    report = trace(repo, record(1, "Tabs.", "Peru"), record(3, "Gaps.", "Peru"), record(5, "Gaps.", "Chad"))
    assert [found["package"] for found in report["breaks"]] == ["packages/a", "packages/b"]
    shares = {one["package"]: round(one["share"] * 100) for one in report["shares"]}
    assert shares == {"packages/b": 46, "packages/a": 37, None: 16}
    assert report["shares"][0]["claim"]["text"] == "Prefix-stable."


def test_why_there_is_no_owner(repo):
    repo.package(FULL, NOTES).package(FULL, NOTES, "b")
    records = [
        claude(1, SENT % "Tabs.", **MARK),
        claude(3, SENT % "Gaps.", **MARK),
        claude(5, SENT % "Gaps.", model="m"),
    ]
    assert [found["no_owner"] for found in trace(repo, *records)["breaks"]] == [
        "packages/a and packages/b both have it",
        "a parameter is no package's text",
    ]


@pytest.mark.parametrize(
    ("system", "fields", "hour", "says"),
    [
        ("Short.", MARK, 1, "too short"),
        (LONG, {}, 1, "until `cache_control`"),
        (LONG, MARK, 3, "expired"),
        (LONG, MARK, 1, "None"),
    ],
    ids=range(4),
)
def test_a_break_says_when_mending_it_would_save_nothing_yet(project, system, fields, hour, says):
    first = claude(1, system, record={"timestamp": "2026-01-01T01:00:00Z"}, **fields)
    second = claude(3, "New. " + system, record={"timestamp": f"2026-01-01T0{hour}:00:01Z"}, **fields)
    assert says in str(trace(project, first, second)["breaks"][0]["help"])


def test_a_pictures_cost_is_taken_from_the_providers_counts(project):
    first, second = (gpt(n) | {"usage": {"prompt_tokens": 30_000 + n, "cached_tokens": 2000}} for n in (1, 3))
    second["body"]["messages"][0]["content"] += "More."
    assert trace(project, first, second)["lost_tokens"] == 28_001


def test_the_claim_is_that_of_the_entry_about_the_tool(repo):
    other = "\n### More\n\n" + FULL.partition("Lookup\n\n")[2].replace("lookup", "getMap").replace(
        "Prefix-stable", "Its own"
    )
    repo.package(FULL + other, "const getMap = tool({ description: 'Get a map.' })")
    [found] = trace(repo, gpt(1), gpt(3, tools=[{"name": "getMap"}]))["breaks"]
    assert found["claim"]["text"] == "Its own."
