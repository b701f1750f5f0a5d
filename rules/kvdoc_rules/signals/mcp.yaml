# Model Context Protocol servers. Decorators and tool objects are in each language's own file.
- name: mcp-tool
  language: typescript
  kind: tool
  strength: sure
  words: [.registerTool(, .tool(]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '\.(registerTool|tool)$'}
      - has: {field: arguments, all: [{has: {nthChild: 1, any: [{kind: string}, {regex: '^[A-Z_]+$'}], pattern: $NAME}}, {has: {nthChild: 2}}]}
  sample: server.registerTool('find', config, run)

- name: mcp-tool-list
  language: typescript
  kind: tool
  words: [ListToolsRequestSchema, .registerTool(, .addTool(]
  rule: {kind: call_expression, regex: '^[A-Za-z_.]+\.(setRequestHandler\(\s*ListToolsRequestSchema|registerTool\(|addTool\()'}
  sample: server.setRequestHandler(ListToolsRequestSchema, list)

- name: mcp-tool
  language: python
  kind: tool
  words: [.tool(, .add_tool(, list_tools(]
  rule:
    any:
      - {kind: call, has: {field: function, kind: call, regex: '^[a-z_.]+\.tool\('}}
      - {kind: call, has: {field: function, regex: '(mcp|server|app)\.(add_)?tool$'}, not: {inside: {kind: decorator}}}
      - {kind: decorator, regex: '\.list_tools\(\)'}
  sample: mcp.tool(name=name)(find)

- name: mcp-tool
  language: rust
  kind: tool
  strength: sure
  words: ["#[tool(", "#[tool]"]
  rule: {kind: attribute_item, regex: '^#\[tool[(\]]', precedes: {stopBy: end, kind: function_item, has: {field: name, pattern: $FUNCTION}}}
  sample: "#[tool(description = \"Find an order.\")]\nfn find() {}"

- name: mcp-instructions
  language: rust
  kind: prompt
  strength: sure
  words: [ServerInfo]
  rule: {kind: field_initializer, regex: '^instructions:\s*Some\(\s*(r#*)?"', inside: {follows: {regex: ServerInfo$}}}
  sample: 'fn f() { ServerInfo { instructions: Some("Look the order up first.".into()) }; }'

- name: mcp-tool
  language: go
  kind: tool
  strength: sure
  words: [mcp.NewTool(]
  rule: {kind: call_expression, regex: '^mcp\.NewTool\(', has: {field: arguments, has: {nthChild: 1, kind: interpreted_string_literal, pattern: $NAME}}}
  sample: var t = mcp.NewTool("find")

- name: mcp-tool-list
  language: go
  kind: tool
  words: [AddTool(, WithInstructions(]
  rule: {kind: call_expression, has: {field: function, regex: '\.AddTool$|^server\.WithInstructions$'}}
  sample: func f() { mcp.AddTool(server, tool, run) }

- name: mcp-prompt
  language: python
  kind: message
  words: [.prompt(, .add_prompt(, .from_openapi(]
  rule:
    any:
      - {kind: decorator, regex: '^@[a-z_.]*(mcp|server|app)\.prompt\('}
      - {kind: call, has: {field: function, regex: '(mcp|server)\.add_prompt$|^FastMCP\.from_openapi$'}}
  sample: "@mcp.prompt()\ndef review(code): ..."
