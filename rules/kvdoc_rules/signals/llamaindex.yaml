# Its LLM classes match `model-class` in python.yaml.
- name: llamaindex-tool
  language: python
  kind: tool
  words: [Tool.from_]
  rule: {kind: call, has: {field: function, regex: 'Tool\.from_(defaults|function)$'}}
  sample: FunctionTool.from_defaults(fn=find)

- name: llamaindex-tool
  language: typescript
  kind: tool
  words: [FunctionTool.from]
  rule: {kind: call_expression, has: {field: function, regex: '^FunctionTool\.from$'}}
  sample: FunctionTool.from(find, metadata)
