import base64
import gzip
import json
import re

import pytest
import yaml

from project import EXAMPLE, FULL, TOOL, quoting


def body(turns, system="Be brief.", **fields):
    """`turns` is a string of words, each a message. Those that start with `a` are the assistant's."""
    messages = [{"role": "assistant" if word[0] == "a" else "user", "content": word} for word in turns.split()]
    return {"model": "m", "messages": [{"role": "system", "content": system}, *messages], **fields}


def tool(name, description="Does it."):
    return {"type": "function", "function": {"name": name, "description": description}}


def trace(project, bodies, *options):
    project.write({"log.jsonl": "".join(json.dumps(one) + "\n" for one in bodies)})
    return project.json("log.jsonl", *options, command="trace")


def breaks(project, bodies):
    return [(b["request"], b["previous"], b["cause"]) for b in trace(project, bodies)["breaks"]]


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        ([body("u1"), body("v1", "B"), body("u1 a1 u2"), body("v1 a2 v2", "C")], [(4, 2, "system-changed")]),
        ([body("u1"), body("u1", "Other.")], []),
        ([body("u1"), body("u1"), body("u1 a1 ok"), body("u1 a2 ok"), body("u1 a1 ok a3 ok")], []),
        ([body("u1 a1 ok"), body("v1"), body("v1 a2 ok")], []),
        ([body("u1 a1 u2 a2 u3"), body("u1 a1 task"), body("u1 a1 u2 a2 u3 a3 u4")], []),
        ([body("u1 a1 u2"), body("u1 a1 u2 a2 task", "Sub."), body("u1 a1 u2 a2 result")], [(2, 1, "system-changed")]),
        (
            [body("u1 a1 u2"), body("u1 a1 u2 a2 u3", "B"), body("u1 a1 u2 a2 u3 a3 u4")],
            [(2, 1, "system-changed"), (3, 2, "system-changed")],
        ),
        ([body("u1 a1 u2 a2 u3"), body("u1 a2 u3 a3 u4")], [(2, 1, "history-dropped")]),
        ([body("u1 a1 u2 a2 u3"), body("summary a2 u3 a3 u4")], [(2, 1, "history-rewritten")]),
        ([body("u1 a1 u2+reminder"), body("u1 a1 u2 a2 u3+reminder")], [(2, 1, "history-rewritten")]),
        ([body("u1+reminder"), body("u1+reminder a1 u2"), body("u1 a1 u2 a2 u3")], [(3, 2, "history-rewritten")]),
        ([body("q1 a{"), body("q2 a{"), body("q3 a{")], []),
        ([body("ex a1 q1 json"), body("ex a1 q2 json")], []),
        ([body("u1 note1"), body("u1 a1 u2 note2")], [(2, 1, "history-dropped")]),
        ([body("u1"), body("u1 a1 u2", tool_choice="none", temperature=1)], []),
        ([body("u1"), body("u1 a1 u2", reasoning_effort="high")], [(2, 1, "parameter-changed")]),
        (
            [body("u1", model="claude"), body("u1 a1 u2", model="claude", tool_choice={"type": "any"})],
            [(2, 1, "parameter-changed")],
        ),
        ([body("u1"), body("u1 a1 u2", tools=[{"name": "x", "defer_loading": True}])], []),
    ],
)
def test_pairing_and_causes(project, bodies, expected):
    assert breaks(project, bodies) == expected


def test_markers_blocks_and_key_order_are_no_change(project):
    later = body("u1 a1 u2")
    later["messages"][1] = {"content": [{"cache_control": {}, "text": "u1", "type": "text"}], "role": "user"}
    assert breaks(project, [body("u1"), later]) == []


def test_the_place_and_the_exact_bytes(project):
    report = trace(project, [body("u1", "Né brief."), body("u1 a1 u2", "Né kind.")])
    [found] = report["breaks"]
    assert found["where"] == "system at character 4"
    assert found["lost_bytes"] == report["lost_bytes"] == len('kind.{"content":"u1","role":"user"}')
    tools = [[tool("a"), tool("b", text)] for text in ("Old.", "New.")]
    [found] = trace(project, [body("u1", tools=tools[0]), body("u1 a1 u2", tools=tools[1])])["breaks"]
    assert (found["where"], found["before"], found["after"]) == ("tools[1].description", "Old.", "New.")


def test_an_id_in_each_opening_is_a_notice(project):
    system = "You answer questions about orders and parcels. Session {}."
    report = trace(
        project, [body("u1", system.format("a1")), body("v1", system.format("b2")), body("w1", "Translate.")]
    )
    assert (report["breaks"], [notice["request"] for notice in report["notices"]]) == ([], [2])


@pytest.mark.parametrize(
    ("before", "after", "owner"),
    [
        (
            {"system": "Hi. Offer at most 30 days to return it."},
            {"system": "Hi. Offer at most 14 days to return it."},
            "packages/a",
        ),
        (
            {"system": "Your shift ends at 10 in the evening."},
            {"system": "Your shift ends at 11 in the evening."},
            "packages/b",
        ),
        (
            {"system": "Offer at most 9 days to return it. Id 1."},
            {"system": "Offer at most 9 days to return it. Id 2."},
            None,
        ),
        ({"tools": [tool("zip")]}, {"tools": [tool("lookup"), tool("zip")]}, "packages/b"),
    ],
)
def test_owners(repo, before, after, owner):
    repo.package(quoting("Offer at most <n> days to return it."), "")
    repo.package(FULL, TOOL + "const t = `Your shift ends at ${hour} in the evening.`", "b")
    [found] = trace(repo, [body("u1", **before), body("u1 a1 u2", **after)])["breaks"]
    assert found["package"] == owner
    assert owner is None or found["claim"]["text"] == "Prefix-stable."


def test_the_example_and_the_gate(project):
    recording = EXAMPLE / "requests.jsonl"
    causes = ["system-changed", "tools-changed", "tools-reordered"]
    assert [found["cause"] for found in project.json(recording, command="trace")["breaks"]] == causes
    allowed = [f"--allow={cause}" for cause in causes]
    assert [project.run("trace", recording, *options).status for options in (allowed, allowed[1:])] == [0, 1]


PAIR = [body("u1"), body("u1 a1 u2", "Be kind.")]
URL = "https://api.example.com/v1/chat/completions?key=SECRET"
ANSWER = b'data: {"usage": {"prompt_tokens": 90, "prompt_tokens_details": {"cached_tokens": 64}}}\n\n'
HEADERS = {"authorization": "SECRET"}
RECORDINGS = {
    "a.yaml": "x: !!python/object/apply:os.system [exit 9]\n"
    + yaml.dump(
        {
            "interactions": [
                {
                    "request": {"uri": URL, "headers": HEADERS, **sent},
                    "response": {"body": {"string": gzip.compress(ANSWER)}},
                }
                for sent in ({"body": json.dumps(PAIR[0])}, {"body": None}, {"parsed_body": PAIR[1]})
            ]
        }
    ),
    "a.har": json.dumps(
        {
            "log": {
                "entries": [
                    {
                        "request": {"url": URL, "headers": [HEADERS], "postData": {"text": json.dumps(one)}},
                        "response": {"content": {"text": base64.b64encode(ANSWER).decode(), "encoding": "base64"}},
                    }
                    for one in (PAIR[0], {"model": "text-embedding", "input": "x"}, PAIR[1])
                ]
            }
        }
    ),
    "a.log": "\ufeff"
    + "\r\n\r\n".join(
        json.dumps({"request": {"url": URL, "headers": HEADERS, "body": one}, "response": ANSWER.decode()})
        for one in (PAIR[0], {}, json.dumps(PAIR[1]))
    ),
    "a.json": json.dumps([{"body": one, "response": ANSWER.decode()} for one in (PAIR[0], {}, PAIR[1])], indent=1),
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_formats(project, name):
    report = project.write({name: RECORDINGS[name]}).json(name, command="trace")
    assert (report["requests"], report["skipped"], len(report["breaks"])) == (2, 1, 1)
    assert report["usage"][1]["provider"] == {"cached_tokens": 64, "input_tokens": 90}
    assert not any("SECRET" in project.run("trace", name, "--format", form).out for form in ("text", "json", "html"))


def test_other_providers(project):
    def gemini(system, *turns):
        contents = [{"role": role, "parts": [{"text": role}]} for role in turns]
        return {"systemInstruction": {"parts": [{"text": system}]}, "contents": contents}

    assert breaks(project, [gemini("A", "user"), gemini("B", "user", "model", "user")]) == [(2, 1, "system-changed")]
    items = [{"role": "user", "content": "Hi"}, {"type": "function_call"}, {"type": "function_call_output"}]
    responses = [{"model": "m", "input": "Hi"}, {"model": "m", "input": items, "text": {"verbosity": "low"}}]
    assert breaks(project, responses) == [(2, 1, "parameter-changed")]
    assert breaks(project, [responses[0], responses[1] | {"previous_response_id": "r"}]) == []


def test_files_of_one_request_go_together(project):
    project.write({"1.json": json.dumps(PAIR[0]), "2.json": json.dumps(PAIR[1])})
    assert project.json("1.json", "2.json", command="trace")["breaks"][0]["previous_file"] == "1.json"


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("a.jsonl", json.dumps(PAIR[0]) + '\n{"model": ', "a.jsonl:2:"),
        ("a.json", '[\n{"model": }]', "a.json:2:"),
        ("a.yaml", "interactions:\n- [", "a.yaml:3:"),
        ("a.txt", "Dear diary", "no format"),
        ("a.jsonl", "", "no model request"),
    ],
)
def test_bad_recordings(project, name, text, says):
    done = project.write({name: text}).run("trace", name)
    assert done.status == 2 and says in done.err


@pytest.mark.parametrize("after", ["a.png?sig=SECRET2", "b.png?sig=SECRET2"])
def test_a_query_in_the_text_is_masked(project, after):
    [found] = trace(project, [body("u1", "See /a.png?sig=SECRET1"), body("u1 a1 u2", f"See /{after}")])["breaks"]
    assert "png?…" in found["after"] and "SECRET" not in json.dumps(found)


def test_a_long_log_forgets_only_silent_conversations(project, monkeypatch):
    monkeypatch.setattr("kvdoc.trace.pairing.REMEMBERED", 4)
    bodies = [
        body("old"),
        *(body(f"x{n}") for n in range(8)),
        body("new"),
        body("old a1 u", "B"),
        body("new a2 v", "B"),
    ]
    assert breaks(project, bodies) == [(12, 10, "system-changed")]


@pytest.mark.parametrize(
    "text",
    [
        "Connect to postgres://app:%s@db.example/orders.",
        "Clone https://%s@git.example/a.git.",
        "See https://x.example/a?filter[id]=1&sig=%s",
        "Send Authorization: Bearer %s with it.",
        "OPENAI_API_KEY=%s",
        "Authorization: Token %s",
        "Cookie: a=1; session=%s",
        'password := "%s"',
        "'api_key' => '%s'",
        'api_key: str = "%s"',
        "api_key: str = %s",
        "password  =\t%s",
        "api_key:\n  %s",
        'password: "correct %s"',
        "<password>%s</password>",
        "SECRET_KEY_BASE=%s",
        "DB_PASS=%s",
        "postgres://u:ab/%s@db.example/a",
        'The config is {"client_secret": "%s"}.',
        "Your API key is %s.",
        "Use sk-proj-%s for it.",
        "Use 9f8a7b6c5d4e3f2a1b0c%s for it.",
    ],
)
@pytest.mark.parametrize(("secret", "rest"), [("HIDDEN222", ""), ("HIDDEN111", " Be kind.")])
def test_a_credential_in_text_is_masked(project, text, secret, rest):
    [found] = trace(project, [body("u1", text % "HIDDEN111"), body("u1 a1 u2", text % secret + rest)])["breaks"]
    assert found["where"].startswith("system")
    assert not re.search("HIDDEN|111|222", json.dumps([found["before"], found["after"]]))


@pytest.mark.parametrize(
    ("before", "after", "where"),
    [
        ({"headers": {"X-Custom": "oneHIDDEN"}}, {"headers": {"X-Custom": "twoHIDDEN"}}, "tools[0].headers.X-Custom"),
        ({"authorization": "oneHIDDEN"}, {"authorization": "twoHIDDEN"}, "tools[0].authorization"),
        ({}, {"connection": {"api_key": "HIDDEN"}}, "tools[0].connection"),
    ],
)
def test_a_credential_in_a_tool_is_masked(project, before, after, where):
    bodies = [body(turns) | {"tools": [{"type": "mcp"} | own]} for turns, own in (("u1", before), ("u1 a1 u2", after))]
    [found] = trace(project, bodies)["breaks"]
    assert found["where"] == where and "HIDDEN" not in json.dumps(found)


def test_output_never_replaces_the_recording(project):
    text = json.dumps(PAIR)
    assert (project.write({"a.json": text}).run("trace", "a.json", "-o", "a.json").status, project.read("a.json")) == (
        2,
        text,
    )


def test_excerpts_end_at_the_same_word(project):
    rest = " clerk, and answer in two sentences at most, whatever it is that you are asked."
    [found] = trace(project, [body("u1", "Be a kind" + rest), body("u1 a1 u2", "Be a cheerful" + rest)])["breaks"]
    assert found["before"].replace("kind", "cheerful") == found["after"] and found["after"].endswith("…")


@pytest.mark.parametrize(
    "fields",
    [lambda value: {"tools": [tool("a", value)]}, lambda value: {"prompt_cache_key": value}],
    ids=["tool", "parameter"],
)
def test_a_change_of_type_is_shown(project, fields):
    [found] = trace(project, [body("u1", **fields("10")), body("u1 a1 u2", **fields(10))])["breaks"]
    assert (found["before"], found["after"]) == ('"10"', "10")
