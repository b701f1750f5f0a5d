- name: harness-tool
  language: typescript
  kind: tool
  words: [tools.register(]
  rule: {kind: call_expression, has: {field: function, regex: '(^|\.)tools\.register$'}}
  sample: ctx.tools.register(tool)

- name: harness-tool
  language: typescript
  kind: tool
  strength: sure
  words: [tools.register(, defineTool(]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '(^|\.)tools\.register$|^defineTool$'}
      - has: {field: arguments, has: {kind: object, has: {regex: '^name:', has: {field: value, pattern: $NAME, any: [{kind: string}, {regex: '^[A-Z_]+$'}]}}}}
  sample: "ctx.tools.register(defineTool({ name: 'find' }))"

- name: harness-prompt-section
  language: typescript
  kind: prompt
  strength: sure
  template: true
  words: [systemPrompt.section(, systemPrompt.context(]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '(^|\.)systemPrompt\.(section|context)$'}
      - has:
          field: arguments
          has:
            any:
              - has: {any: [{kind: pair, regex: '^text:', has: {field: value, pattern: $TEXT}}, {kind: shorthand_property_identifier, regex: ^text$, pattern: $TEXT}]}
              - {pattern: $TEXT, nthChild: 1}
  sample: "ctx.systemPrompt.section({ name: 'tone', text: 'Answer briefly.' })"

- name: harness-prompt-variable
  language: typescript
  kind: variable
  words: [systemPrompt.variable(]
  rule: {pattern: '$_.variable($NAME, $$$)', regex: '^[A-Za-z_.]*systemPrompt\.variable'}
  sample: ctx.systemPrompt.variable('cwd', read)

# A bare `.inject(` is dependency injection.
- name: harness-inject
  language: typescript
  kind: message
  words: [gent.inject(, gent.steer(]
  rule: {kind: call_expression, has: {field: function, regex: '[aA]gent\.(inject|steer)$'}}
  sample: agent.inject(message)
