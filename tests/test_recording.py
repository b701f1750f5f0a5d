"""The recipes of docs/recording.md, with a real SDK against a local mock."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from project import ROOT

RECIPES = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/recording.md").read_text())
AGENT = """
import anthropic

def run_agent():
    client = anthropic.Anthropic(api_key="HIDDEN-KEY", base_url=%r)
    messages = []
    for minute in (1, 2):
        messages.append({"role": "user", "content": f"Question {minute}?"})
        system = [{"type": "text", "text": f"It is 10:0{minute}.", "cache_control": {"type": "ephemeral"}}]
        answer = client.messages.create(model="claude-test", max_tokens=9, system=system, messages=messages)
        messages.append({"role": "assistant", "content": answer.content[0].text})
"""


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        usage = {"input_tokens": 5, "output_tokens": 1, "cache_read_input_tokens": 20}
        content = [{"type": "text", "text": "Yes."}]
        answer = json.dumps({"id": "m", "type": "message", "role": "assistant", "content": content, "usage": usage})
        self.send_response(200 if "HIDDEN-KEY" in str(self.headers) else 401)
        self.send_header("content-type", "application/json")
        self.send_header("set-cookie", "session=HIDDEN-COOKIE")
        self.end_headers()
        self.wfile.write(answer.encode())


@pytest.fixture
def address():
    with HTTPServer(("127.0.0.1", 0), Mock) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("recipe", "file"), [(0, "requests.yaml"), (1, "requests.jsonl")])
def test_a_recipe_records_the_break_and_no_key(project, address, recipe, file):
    project.write({"record.py": AGENT % address + RECIPES[recipe]})
    subprocess.run([sys.executable, "record.py"], cwd=project.root, env={}, check=True, timeout=120)
    report = project.json(file, command="trace")
    assert [(found["request"], found["cause"]) for found in report["breaks"]] == [(2, "system-changed")]
    assert report["usage"][0]["provider"] == {"cached_tokens": 20, "input_tokens": 25}
    assert "HIDDEN" not in project.read(file)
