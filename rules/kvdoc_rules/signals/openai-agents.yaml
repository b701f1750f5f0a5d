# `@function_tool`, `tool()` and literal instructions are in each language's own file.
- name: agent-instructions
  language: python
  kind: prompt
  words: [Agent]
  hint: instructions=|system_prompt=
  rule:
    kind: call
    all: [{has: {field: function, regex: '^Agent(\[.*\])?$'}}, {has: {field: arguments, has: {regex: '^(instructions|system_prompt)='}}}]
  sample: Agent(name="clerk", instructions=render(rules))

- name: agent-instructions
  language: typescript
  kind: prompt
  words: [new Agent]
  rule: {kind: new_expression, regex: '^new Agent[(<]', has: {field: arguments, has: {has: {regex: ^instructions}}}}
  sample: "new Agent({ name: 'clerk', instructions: render(rules) })"
