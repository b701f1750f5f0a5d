- name: llamaindex-tool
  language: python
  kind: tool
  words: [Tool.from_]
  rule: {kind: call, has: {field: function, regex: 'Tool\.from_(defaults|function)$'}}
  sample: FunctionTool.from_defaults(fn=find)

- name: llamaindex-model
  language: python
  kind: adapter
  words: [FunctionCallingLLM, CustomLLM, (LLM)]
  rule: {kind: class_definition, has: {field: superclasses, regex: '[( ](FunctionCalling|Custom)?LLM[,)]'}, not: {has: {field: name, regex: Fake|Mock}}}
  sample: "class Acme(FunctionCallingLLM): ..."

- name: llamaindex-tool
  language: typescript
  kind: tool
  words: [FunctionTool.from]
  rule: {kind: call_expression, has: {field: function, regex: '^FunctionTool\.from$'}}
  sample: FunctionTool.from(find, metadata)
