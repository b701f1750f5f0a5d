"""Each log format gives the same two requests, in time order, and leaves out the one that failed."""

import base64
import gzip
import json

import brotli
import pytest

MODEL = "claude-sonnet-4-6"
LONG = " Answer questions on orders." * 400
ANSWER = {"usage": {"prompt_tokens": 90, "prompt_tokens_details": {"cached_tokens": 64}}}
PACKED = gzip.compress(json.dumps(ANSWER).encode())


def chat(minute, tools):
    turns = [{"role": ("user", "assistant")[at % 2], "content": f"Turn {at}."} for at in range(minute)]
    return {
        "model": MODEL,
        "messages": [{"role": "system", "content": LONG}, *turns],
        "tools": [{"name": n} for n in tools],
    }


def iso(minute):
    return f"2026-01-01T10:0{minute}:00Z"


def genai(body):
    system, *rest = body["messages"]
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": MODEL,
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": system["content"]}]),
        "gen_ai.input.messages": json.dumps([{"role": m["role"], "parts": [{"content": m["content"]}]} for m in rest]),
        "gen_ai.tool.definitions": json.dumps(body["tools"]),
        "gen_ai.usage.input_tokens": 90,
        "gen_ai.usage.cache_read.input_tokens": 64,
    }


def spread(prefix, entries):
    return {f"{prefix % at}{key}": value for at, entry in enumerate(entries) for key, value in entry.items()}


def older_genai(body):
    usage = {"gen_ai.usage.prompt_tokens": 90, "gen_ai.usage.cache_read_input_tokens": 64}
    return spread("gen_ai.prompt.%d.", body["messages"]) | spread("llm.request.functions.%d.", body["tools"]) | usage


def inference(body):
    tools = spread("llm.tools.%d.tool.", [{"json_schema": json.dumps(tool)} for tool in body["tools"]])
    own = {"openinference.span.kind": "LLM", "llm.model_name": MODEL, "llm.token_count.prompt": 90}
    return (
        spread("llm.input_messages.%d.message.", body["messages"])
        | tools
        | own
        | {"llm.token_count.prompt_details.cache_read": 64}
    )


def otlp(body, minute, failed):
    def span(attributes):
        typed = [
            {"key": k, "value": {"intValue" if isinstance(v, int) else "stringValue": str(v)}}
            for k, v in attributes.items()
        ]
        return {"startTimeUnixNano": f"179890891{minute}000000000", "status": {"code": 1 + failed}, "attributes": typed}

    spans = [span(genai(body)), span(genai(body) | {"gen_ai.operation.name": "invoke_agent"})]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def flat(attributes):
    return lambda body, minute, failed: {
        "start_time": iso(minute),
        "status": {"code": "ERROR" if failed else "OK"},
        "attributes": attributes(body),
    }


def langfuse(body, minute, failed):
    fields = {
        "id": minute,
        "traceId": "t",
        "type": "GENERATION",
        "startTime": iso(minute),
        "level": "ERROR" if failed else "DEFAULT",
    }
    usage = {"input": 26, "input_cached_tokens": 64, "output": 5}
    return fields | {
        "model": MODEL,
        "input": json.dumps(body["messages"]),
        "metadata": {"tools": body["tools"]},
        "usageDetails": usage,
    }


def langsmith(body, minute, failed):
    return {
        "id": minute,
        "run_type": "llm",
        "start_time": iso(minute),
        "inputs": body,
        "outputs": ANSWER,
        "error": "No." * failed,
    }


def langchain(body, minute, failed):
    classes = {"system": "SystemMessage", "user": "HumanMessage", "assistant": "AIMessage"}
    messages = [
        {"lc": 1, "id": ["langchain", classes[m["role"]]], "kwargs": {"content": m["content"]}}
        for m in body["messages"]
    ]
    return langsmith({"messages": [messages]}, minute, failed) | {
        "extra": {"invocation_params": {"tools": body["tools"]}}
    }


def litellm(body, minute, failed):
    fields = {
        "call_type": "completion",
        "startTime": 1798908910.5 + minute,
        "status": "failure" if failed else "success",
    }
    return fields | {
        "model": MODEL,
        "messages": body["messages"],
        "model_parameters": {"tools": body["tools"]},
        "response": ANSWER,
    }


def bedrock(body, minute, failed):
    fields = {
        "schemaType": "ModelInvocationLog",
        "timestamp": iso(minute),
        "operation": "InvokeModel",
        "modelId": "arn:a/m",
    }
    return fields | {
        "input": {"inputBodyJson": body | {"model": None}},
        "output": {"outputBodyJson": ANSWER},
        "errorCode": "No" * failed,
    }


def polly(body, minute, failed):
    chunks = json.dumps([base64.b64encode(chunk).decode() for chunk in (PACKED[:10], PACKED[10:])])
    response = {"status": 500 if failed else 200, "content": {"text": chunks}}
    return {"startedDateTime": iso(minute), "request": {"postData": {"text": json.dumps(body)}}, "response": response}


def nock(body, minute, failed):
    fields = {"scope": "https://a.example", "path": "/v1/chat/completions", "status": 500 if failed else 200}
    return fields | {"body": body, "response": [PACKED.hex()]}


def cassetter(body, minute, failed):
    answer = base64.b64encode(brotli.compress(json.dumps(ANSWER).encode())).decode()
    response = {"status": {"code": 500 if failed else 200}, "body": {"string": answer}}
    return {"request": {"body": {"type": "json", "content": body}}, "response": response}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


FORMATS = {
    "OTLP": (otlp, lines),
    "GenAI": (flat(genai), json.dumps),
    "older GenAI": (flat(older_genai), lines),
    "OpenInference": (flat(inference), lambda spans: json.dumps({"spans": spans}, indent=1)),
    "Langfuse": (langfuse, lambda found: json.dumps({"observations": [*found, found[0], {"type": "AGENT"}]})),
    "Langfuse's API": (langfuse, lambda found: json.dumps({"data": found})),
    "LangSmith": (langsmith, lines),
    "LangSmith's upload": (langsmith, lambda runs: json.dumps({"post": [run | {"outputs": {}} for run in runs], "patch": [{"id": run["id"], "outputs": ANSWER} for run in runs]})),
    "LangChain": (langchain, lines),
    "LiteLLM": (litellm, lines),
    "Bedrock": (bedrock, lines),
    "Polly": (polly, lambda entries: json.dumps({"log": {"entries": entries}})),
    "nock": (nock, lambda found: json.dumps(found[::-1])),
    "cassetter": (cassetter, lambda found: json.dumps({"interactions": found[::-1]})),
}  # fmt: skip


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", FORMATS)
def test_formats(project, name, pack):
    record, whole = FORMATS[name]
    calls = [(5, "ba", False), (4, "x", True), (3, "ab", False), (1, "ab", False)]
    project.write({"log": pack(whole([record(chat(n, tools), n, failed) for n, tools, failed in calls]).encode())})
    report = project.json("log", command="trace")
    # None of these has a cache marker, and none is blamed for that.
    assert [(found["request"], found["cause"]) for found in report["breaks"]] == [(3, "tools-reordered")]
    assert (report["requests"], report["failed"]) == (3, 1)
    assert report["usage"][0]["provider"] == {"cached_tokens": 64, "input_tokens": 90}


def test_the_pieces_of_a_rotated_log_go_together(project):
    pieces = {"b.jsonl": [(1, "ab"), (3, "ab")], "a.jsonl": [(5, "ba"), (7, "ba")]}
    project.write(
        {name: lines(litellm(chat(*call), call[0], False) for call in calls) for name, calls in pieces.items()}
    )
    [found] = project.json("a.jsonl", "b.jsonl", command="trace")["breaks"]
    assert (found["file"], found["request"], found["previous_file"], found["previous"]) == ("a.jsonl", 1, "b.jsonl", 2)


@pytest.mark.parametrize("wrap", [lambda body: body, lambda body: {"body": json.dumps(body)}])
@pytest.mark.parametrize("whole", [lines, json.dumps])
def test_half_an_emoji(project, wrap, whole):
    bodies = [chat(n, "") | {"system": text} for n, text in ((1, "\ude00 😀 \ud83d"), (3, "\ude00 😁 \ud83d"))]
    [found] = project.write({"log": whole(list(map(wrap, bodies)))}).json("log", command="trace")["breaks"]
    assert (found["before"][:5], found["after"][:5]) == ("\ufffd 😀 \ufffd", "\ufffd 😁 \ufffd")


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (gzip.compress(lines([chat(1, "")] * 3).encode())[:-20], "cut short"),
        (b"PK\3\4rest", "zip archive"),
        (lines([chat(1, "")]).encode("utf-16"), "UTF-16"),
        (lines([{"body": chat(1, ""), "status": 401}]).encode(), "no model request that succeeded"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_read_gets_its_cause(project, data, says):
    done = project.write({"log": data}).run("trace", "log")
    assert done.status == 2 and says in done.err


def test_a_number_that_only_python_writes(project):
    records = [{"body": chat(n, tools), "score": float("-inf")} for n, tools in ((1, "ab"), (3, "ba"))]
    assert len(project.write({"log": lines(records)}).json("log", command="trace")["breaks"]) == 1
