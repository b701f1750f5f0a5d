"""Bedrock's invocation logs."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, member
from kvdoc.trace.logs.values import http_call

KEYS = ("schemaType",)


def calls(record: dict[str, Any]) -> Iterator[Call]:
    """A large body is kept elsewhere in S3, so its call is skipped."""
    model = str(record.get("modelId")).rpartition("/")[2]
    operation = str(record.get("operation")).lower().removesuffix("stream")
    body, answer = member(record.get("input"), "inputBodyJson"), member(record.get("output"), "outputBodyJson")
    call = http_call(body, f"bedrock/model/{model}/{operation}", answer, time=record.get("timestamp"))
    call.failed = bool(record.get("errorCode"))
    yield call
