# `tool()` and `dynamicTool()` are in typescript.yaml.
- name: ai-sdk-middleware
  language: typescript
  kind: adapter
  words: [transformParams, transformRequestBody]
  rule:
    any: [{kind: pair}, {kind: method_definition}]
    regex: '^(async )?transform(Params|RequestBody)[:(]'
    not: {regex: '^transform[A-Za-z]+: (this|options|config)\.'}
  sample: "const middleware = { transformParams: async ({ params }) => params }"

- name: ai-sdk-model
  language: typescript
  kind: adapter
  words: [implements LanguageModel]
  rule: {kind: class_declaration, has: {kind: class_heritage, regex: 'implements LanguageModelV[0-9]'}, not: {has: {field: name, regex: Mock|Fake}}}
  sample: class AcmeModel implements LanguageModelV2 {}

- name: ai-sdk-tool-output
  language: typescript
  kind: message
  words: [toModelOutput]
  rule: {any: [{kind: pair}, {kind: method_definition}], regex: '^toModelOutput[:(]'}
  sample: "const t = { toModelOutput: render }"

- name: ai-sdk-request
  language: typescript
  kind: adapter
  words: [generateText(, streamText(, generateObject(, streamObject(]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '^(generate|stream)(Text|Object)$'}
      - has: {field: arguments, has: {has: {kind: pair, regex: '^(system|instructions|prompt|messages|tools):'}}}
  sample: "streamText({ model, messages: messages.slice(-20) })"
