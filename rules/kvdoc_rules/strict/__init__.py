"""The rules that the strict preset adds: the exact form of deepseek-ai/deepseek-harness."""
