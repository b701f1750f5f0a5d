- name: rig-preamble
  language: rust
  kind: prompt
  strength: sure
  words: [preamble(, "Message::system("]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '\.(append_)?preamble$|Message::system$'}
      - has: {field: arguments, has: {pattern: $TEXT}}
  sample: fn f() { client.agent(model).preamble("You answer order questions."); }

- name: rig-tool
  language: rust
  kind: tool
  words: ["Tool for ", rig_tool]
  rule:
    any:
      - {kind: impl_item, has: {field: trait, regex: '(^|::)Tool$'}, regex: fn (definition|description)}
      - {kind: attribute_item, regex: '^#\[([a-z_]+::)?rig_tool'}
      - {kind: token_tree, regex: '^\{[^{}]*impl [^{}]*Tool for '}
  sample: impl Tool for Find { fn definition(&self) {} }

- name: rig-model
  language: rust
  kind: adapter
  words: ["CompletionModel for "]
  rule: {kind: impl_item, has: {field: trait, regex: CompletionModel$}, not: {has: {field: type, regex: Mock|Fake}}}
  sample: impl CompletionModel for Acme {}
