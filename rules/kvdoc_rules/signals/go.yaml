# Shapes that any Go agent has, whatever its framework.
- name: tool-definition
  language: go
  kind: tool
  strength: sure
  observable: true
  words: [Desc]
  hint: (Tool|Function)\w*\{
  rule:
    kind: composite_literal
    all:
      - has: {field: type, regex: 'Tool(Info|Param|Definition|Spec)?$|Function(Definition|Declaration)(Param)?$', not: {regex: '(?i)trace|span|otel'}}
      - has:
          field: body
          all:
            - has: {regex: '^Name:', has: {field: value, pattern: $NAME}}
            - has: {regex: '^Desc(ription)?:', has: {field: value, pattern: $TEXT}}
  sample: 'var t = schema.ToolInfo{Name: "find", Desc: "Find an order."}'

- name: system-message
  language: go
  kind: prompt
  strength: sure
  observable: true
  words: [System, '"system"']
  rule:
    any:
      - kind: call_expression
        all:
          - has: {field: function, regex: '\.(New)?SystemMessage$'}
          - has: {field: arguments, has: {pattern: $TEXT}}
      - kind: literal_value
        all:
          - has: {regex: '^"?[rR]ole"?:\s*("system"|[A-Za-z.]*System)$'}
          - has: {regex: '^"?([cC]ontent|Parts)"?:', has: {field: value, pattern: $TEXT}}
  sample: var m = schema.SystemMessage("You answer order questions.")

- name: prompt-constant
  language: go
  kind: prompt
  words: [rompt, nstruction]
  hint: (rompt|nstructions?)(Template)?\s*(string\s*)?:?=\s*[`"]|go:embed
  rule:
    any:
      - any: [{kind: const_spec}, {kind: var_spec}, {kind: short_var_declaration}]
        regex: '(?s)^[A-Za-z]*([sS]ystemPrompt\s*:?=\s*[`"].{15}|([pP]rompt|[iI]nstructions?)(Template)?\s*:?=\s*[`"](.{200}|\s*You are))'
      - {kind: var_declaration, regex: '(?i)^var [a-z]*prompt', follows: {kind: comment, regex: '^//go:embed'}}
  sample: const systemPrompt = "You answer order questions."

- name: prompt-text
  language: go
  kind: prompt
  words: [You are a, Your task is, Your job is, 你是一]
  rule:
    any: [{kind: interpreted_string_literal}, {kind: raw_string_literal}]
    regex: '^.\s*(You are an? [^.]{0,60}(assistant|agent|expert|AI|model|specialist)|Your (task|job) is to|你是一[个名位])'
  sample: var text = "You are a helpful assistant."

- name: request-converter
  language: go
  kind: adapter
  observable: true
  words: [ChatCompletion, MessageNewParams, ResponseNewParams, ChatRequest, GenerateContentConfig, ConverseInput]
  rule:
    kind: composite_literal
    has: {field: type, regex: '\.(ChatCompletion(Request|Message|NewParams)|(Beta)?MessageNewParams|ResponseNewParams|ChatRequest|GenerateContentConfig|Converse(Stream)?Input)$'}
  sample: "var r = openai.ChatCompletionRequest{Messages: messages}"
