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
