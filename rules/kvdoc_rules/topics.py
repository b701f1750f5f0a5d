"""The words by which a section speaks of each kind of item."""

MENTIONS = {
    "tool": r"(?i)\b(tool|schema)s?\b|工具",
    "prompt": (
        r"(?i)system[\s_-]*(prompt|message|instruction)|prompt[\s-]+(section|paragraph)|guidance|\bpreamble\b|\bpersona\b"
        r"|(agent|server|developer)('s)?\s+`?instructions|系统提示|提示词(段|章节)|指导|指引"
    ),
    "message": r"(?i)\b(message|reminder|notice|turn)s?\b|消息",
}
