# `@agent.tool` and `Agent(instructions=...)` are in python.yaml.
- name: pydantic-ai-prompt
  language: python
  kind: prompt
  strength: sure
  words: [.system_prompt, .instructions]
  hint: '@\w+\.(system_prompt|instructions)'
  rule: {kind: decorator, regex: '^@[a-z_]+\.(system_prompt|instructions)(\(|$)'}
  sample: "@agent.system_prompt\ndef rules(): ..."

- name: pydantic-ai-part
  language: python
  kind: message
  words: [SystemPromptPart(, history_processors=]
  observable: true
  rule: {any: [{kind: call, regex: ^SystemPromptPart\(}, {kind: keyword_argument, regex: '^history_processors=\['}]}
  sample: SystemPromptPart(content=text)
