# Shapes that any Rust agent has, whatever its framework.
- name: tool-definition
  language: rust
  kind: tool
  strength: sure
  words: [description]
  hint: (Tool|Function)\w* \{
  rule:
    kind: struct_expression
    all:
      - has: {field: name, regex: 'Tool(Definition|Spec|Info)?$|Function(Definition|Declaration|Object)$'}
      - has:
          field: body
          all:
            - has: {regex: '^(parameters|input_schema|schema)'}
            - has: {regex: '^description:', has: {field: value, pattern: $TEXT}}
            - any: [{has: {regex: '^name:', has: {field: value, pattern: $NAME}}}, {regex: name}]
  sample: 'fn f() { ToolDefinition { name: "find".into(), description: "Find an order.".into(), parameters }; }'

- name: tool-builder
  language: rust
  kind: tool
  words: ["::builder()", "Args::default()"]
  hint: (Tool\w*::builder|FunctionObjectArgs::default)\(
  rule: {kind: call_expression, regex: '^([a-z_]+::)*(Tool(Spec|Definition)?::builder|FunctionObjectArgs::default)\(\)$'}
  sample: fn f() { ToolSpec::builder().name("find"); }

- name: tool-json
  language: rust
  kind: tool
  words: ['"description"']
  hint: '"(input_schema|inputSchema|parameters)"'
  rule:
    kind: token_tree
    all: [{has: {regex: '^"name"$'}}, {has: {regex: '^"description"$'}}, {has: {regex: '^"(input_schema|inputSchema|parameters)"$'}}]
  sample: 'fn f() { json!({"name": "find", "description": "Find an order.", "parameters": {}}); }'

- name: system-message
  language: rust
  kind: prompt
  observable: true
  words: ['"system"', "::System", "::system(", "::new_system(", SystemMessage]
  rule:
    any:
      - {kind: token_tree, regex: '^\{\s*"role":\s*"system"'}
      # Inside a macro, a call is only tokens.
      - {kind: macro_invocation, regex: '(?s)^vec!.*Message::(System|system|new_system)\('}
      - {kind: struct_expression, has: {field: body, has: {regex: '^role:.*("system"|::System)'}}}
      - {kind: call_expression, has: {field: function, regex: 'SystemMessage(Args)?::(new|default|from)$|Message::(System|system|new_system)$'}}
  sample: 'fn f() { json!({"role": "system", "content": text}); }'

- name: prompt-constant
  language: rust
  kind: prompt
  words: [PROMPT, PREAMBLE, INSTRUCTIONS]
  rule:
    any: [{kind: const_item}, {kind: static_item}]
    all:
      - has: {field: name, regex: '(PROMPT|PREAMBLE|INSTRUCTIONS)(_TEMPLATE)?$'}
      - has: {field: value, regex: '(?s)^include_str|^(r#*)?".{80}|You are', pattern: $TEXT}
  sample: 'const SYSTEM_PROMPT: &str = include_str!("system.md");'

- name: prompt-file
  language: rust
  kind: prompt
  words: [.md", .txt", .j2", .jinja"]
  hint: (prompt|system)[\w/.-]*\.(md|txt|j2|jinja)"
  rule: {kind: string_literal, regex: '(prompts?/[^ ]*|system[-_a-z]*|[-_.]prompt)\.(md|txt|j2|jinja)"$'}
  sample: 'fn f() { include_str!("prompts/summary.md"); }'

- name: prompt-text
  language: rust
  kind: prompt
  words: [You are a, Your task is, Your job is]
  rule:
    any: [{kind: string_literal}, {kind: raw_string_literal}]
    regex: '(?m)^((r#*)?"\\?)?\s*(You are an? [^.]{0,60}(assistant|agent|expert|AI|model|specialist)|Your (task|job) is to)'
  sample: 'fn f() { let text = "You are a helpful assistant."; }'

- name: request-converter
  language: rust
  kind: adapter
  words: [system_instruction, SystemContentBlock, FunctionDeclaration, ToolSpecification]
  rule:
    any:
      - {kind: call_expression, has: {field: function, regex: '(\.(set_)?system_instruction|SystemContentBlock::Text|(FunctionDeclaration|ToolSpecification)::(new|default|builder))$'}}
      - {kind: struct_expression, has: {field: body, has: {regex: ^system_instruction}}}
  sample: fn f() { request.set_system_instruction(content); }

- name: history-trimming
  language: rust
  kind: history
  words: [Message]
  hint: fn (trim|prune|truncate|compact)_(messages|history|conversation)|for \w*(Window|Compact)
  rule:
    any:
      - {kind: function_item, has: {field: name, regex: '^(trim|prune|truncate|compact)_(messages|history|conversation)$'}}
      - {kind: impl_item, has: {field: type, regex: '(Sliding|Token)Window|Compactor'}, regex: Vec<Message>}
  sample: "fn trim_history(messages: Vec<Message>) {}"
