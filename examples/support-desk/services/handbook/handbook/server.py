from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("handbook", instructions="Quote the handbook rather than paraphrasing it.")


@mcp.tool()
def search_handbook(query: str) -> list[str]:
    """Find the paragraphs of the staff handbook that hold a phrase."""
    paragraphs = Path("handbook.txt").read_text(encoding="utf-8").split("\n\n")
    return [paragraph for paragraph in paragraphs if query.lower() in paragraph.lower()][:3]
