- name: harness-prompt-section
  languages: [typescript]
  strength: sure
  template: true
  words: [systemPrompt.section(, systemPrompt.context(]
  match: {call: (^|\.)systemPrompt\.(section|context)$}
  captures: {name: [name], text: [text]}

- name: harness-tool
  languages: [typescript]
  kind: tool
  strength: sure
  words: [tools.register(]
  match: {call: (^|\.)tools\.register$}
  where: {"0": '^\{'}
  captures: {name: [name], text: [description], parameters: [parameters]}

- name: harness-prompt-variable
  languages: [typescript]
  kind: variable
  words: [systemPrompt.variable(]
  match: {call: (^|\.)systemPrompt\.variable$}
  captures: {name: ["0"]}
