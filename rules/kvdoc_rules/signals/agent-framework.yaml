# Microsoft Agent Framework.
- name: context-instructions
  language: python
  kind: prompt
  strength: sure
  words: [.extend_instructions(]
  rule: {pattern: '$_.extend_instructions($_, $TEXT)'}
  sample: context.extend_instructions(self.source_id, "Look the order up first.")

- name: context-messages
  language: python
  kind: message
  words: [.extend_messages(, .extend_tools(]
  rule: {kind: call, has: {field: function, regex: '\.extend_(messages|tools)$'}}
  sample: context.extend_messages(self.source_id, memories)

- name: chat-client
  language: python
  kind: adapter
  words: [def _inner_get_response]
  rule: {kind: function_definition, has: {field: name, regex: ^_inner_get_response$}}
  sample: "def _inner_get_response(self, messages): ..."
