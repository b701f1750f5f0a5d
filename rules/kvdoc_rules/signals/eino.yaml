# `schema.ToolInfo` and `schema.SystemMessage` are in go.yaml.
- name: eino-tool
  language: go
  kind: tool
  strength: sure
  words: [.Infer]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '\.Infer[A-Za-z]*Tool(\[.*\])?$'}
      - has: {field: arguments, all: [{has: {nthChild: 1, pattern: $NAME}}, {has: {nthChild: 2, pattern: $TEXT}}]}
  sample: var t, err = utils.InferTool("find", "Find an order.", find)

- name: eino-template
  language: go
  kind: prompt
  words: [prompt.FromMessages(]
  rule: {kind: call_expression, regex: '^prompt\.FromMessages\('}
  sample: var t = prompt.FromMessages(schema.FString, parts)

- name: eino-model
  language: go
  kind: adapter
  words: [") Generate("]
  rule:
    kind: method_declaration
    all: [{has: {field: name, regex: ^Generate$}}, {has: {field: parameters, regex: '\[\]\*schema\.(Agentic)?Message'}}]
    not: {has: {field: receiver, regex: '(?i)mock|fake'}}
  sample: func (m *Model) Generate(ctx context.Context, in []*schema.Message) {}
