# Shapes that any TypeScript or JavaScript agent has, whatever its framework.
- name: tool-definition
  language: typescript
  kind: tool
  strength: sure
  words: ["description:", 'description":', "description':"]
  hint: input(Schema|_schema)|parameters["']?\s*[:,}]
  rule:
    kind: object
    all:
      - has: {kind: pair, regex: '^.?description.?:', has: {field: value, pattern: $TEXT, not: {regex: '^(z|v|t|Type|Schema)\s*\.(?i:string|optional|null)'}}}
      - any: [{has: {kind: pair, regex: '^.?name.?:', has: {field: value, pattern: $NAME}}}, {has: {regex: '^(name$|(async )?execute)'}}]
    any:
      - has: {regex: '^.?(inputSchema|input_schema)([^A-Za-z]|$)'}
      # Routes, commands and API references have `parameters` too, so they need another mark of a tool.
      - has: {regex: '^.?parameters([^A-Za-z]|$)', not: {regex: '^.?parameters.?:\s*\['}}
        any:
          - has: {regex: '^(.?type.?:\s*.function|.?strict.?:|.?parameters.?:\s*(z\.object|Type\.Object|\{\s*.?type.?:\s*(.object|[A-Za-z]*Type\.OBJECT)))'}
          - inside: {kind: pair, regex: '^.?function.?:'}
  sample: "const t = { name: 'find', description: 'Find an order.', input_schema: { type: 'object' } }"

# A command of a command line has this shape too, so it is not sure.
- name: tool-object
  language: typescript
  kind: tool
  words: [execute]
  hint: parameters\s*[:,]
  rule:
    kind: object
    all:
      - has: {regex: '^description([^A-Za-z]|$)'}
      - has: {regex: '^parameters(:\s*[^\[\s]|$)'}
      - has: {regex: '^(async )?execute'}
      - any: [{has: {kind: pair, regex: '^name:', has: {field: value, pattern: $NAME}}}, {kind: object}]
  sample: "const t = { name: 'find', description: 'Find an order.', parameters: schema, execute }"

- name: tool-definition
  language: typescript
  kind: tool
  strength: sure
  words: [tool(, Tool(, tool<, Tool<]
  hint: description
  rule:
    any: [{kind: call_expression, has: {field: function, regex: &maker '^(tool|(dynamic|define|create|make|new|zod|beta|betaZod|function|Dynamic|DynamicStructured|Function)Tool)$'}}, {kind: new_expression, has: {field: constructor, regex: *maker}}]
    has:
      field: arguments
      has:
        kind: object
        all:
          - has: {any: [{kind: pair, regex: '^description:', has: {field: value, pattern: $TEXT}}, {kind: shorthand_property_identifier, regex: ^description$, pattern: $TEXT}]}
          - any:
              - has: {kind: pair, regex: '^(name|id):', has: {field: value, pattern: $NAME}}
              - inside: {inside: {inside: {any: [{kind: variable_declarator, has: {field: name, pattern: $FUNCTION}}, {kind: pair, has: {field: key, pattern: $FUNCTION}}]}}}
              - kind: object
  sample: "const find = tool({ description: 'Find an order.', inputSchema })"

- name: tool-object
  language: typescript
  kind: tool
  words: ["tool({", "Tool({"]
  rule:
    kind: call_expression
    all:
      - has: {field: function, regex: '^(tool|(dynamic|define|create)Tool)$'}
      - has: {field: arguments, has: {has: {regex: '^(inputSchema|parameters)([^A-Za-z]|$)'}}}
  sample: const find = tool({ inputSchema, execute })

- name: tool-class
  language: typescript
  kind: tool
  words: ["Tool {", "Tool<", "Tool\n", "Tool implements", "Tool,"]
  hint: (extends|implements) \w*Tool\b
  rule:
    kind: class_declaration
    all:
      - has: {kind: class_heritage, regex: '(extends|implements) [A-Za-z]*Tool([^A-Za-z]|$)'}
      - has: {field: body, regex: '[dD]escription'}
  sample: class Find extends StructuredTool { description = 'Find an order.' }

- name: system-message
  language: typescript
  kind: prompt
  strength: sure
  observable: true
  words: ["'system'", '"system"', "'developer'", '"developer"']
  hint: role.?:\s*.(system|developer)
  rule:
    kind: object
    all:
      - has: {kind: pair, regex: '^.?role.?:\s*.(system|developer).( as const)?$'}
      - has: {any: [{kind: pair, regex: '^.?content.?:', has: {field: value, pattern: $TEXT}}, {kind: shorthand_property_identifier, regex: ^content$, pattern: $TEXT}]}
    # A chat view's own notices have a key or a time, and a schema's members are not values.
    not: {has: {regex: '^(key|timestamp|createdAt|time)([^A-Za-z]|$)|^content:\s*(z|Type|Schema|v)\.'}}
    any:
      - inside: {kind: array, inside: {any: [{kind: pair}, {kind: variable_declarator}, {kind: return_statement}, {kind: assignment_expression}, {kind: as_expression}, {kind: arrow_function}, {kind: ternary_expression}]}}
      - inside: {kind: array, inside: {kind: arguments, follows: {not: {regex: '^set|useState'}}}}
      - inside: {kind: arguments, follows: {regex: '(?i)(messages|prompt|input|history)[a-z]*\.(push|unshift)$'}}
      - inside: {any: [{kind: variable_declarator}, {kind: return_statement}, {kind: assignment_expression}, {kind: parenthesized_expression}, {kind: ternary_expression}]}
  sample: "const messages = [{ role: 'system', content: 'You answer order questions.' }]"

- name: system-option
  language: typescript
  kind: prompt
  strength: sure
  observable: true
  words: ["system:", "systemPrompt:", "systemInstruction:", "systemMessage:", "instructions:"]
  rule:
    kind: pair
    regex: '^(system(Prompt|Instruction|Message)?|instructions):'
    has:
      field: value
      pattern: $TEXT
      any:
        - {any: [{kind: string}, {kind: template_string}, {kind: binary_expression, regex: '^[`"'']'}, {kind: array}, {kind: call_expression, regex: '^(\[|dedent)'}], regex: '[A-Za-z]+ [A-Za-z]+|[\x{4e00}-\x{9fff}]{4}'}
        - {kind: identifier, regex: '^[A-Z_]+$'}
    inside:
      kind: object
      any:
        - has: {regex: '^(model|modelId|llm|messages|tools|contents)([^A-Za-z]|$)'}
        - has: {regex: '^system(Prompt|Instruction):\s*([A-Z]|.You )'}
        - inside: {kind: arguments, follows: {regex: '(Agent|Server|(generate|stream)(Text|Object)|(messages|responses)\.(create|stream))$'}}
  sample: "generateText({ model, system: 'You answer order questions.' })"

- name: system-prompt-constant
  language: typescript
  kind: prompt
  strength: sure
  observable: true
  words: [SYSTEM_PROMPT, SYSTEM_INSTRUCTION]
  rule:
    kind: variable_declarator
    all:
      - has: {field: name, regex: 'SYSTEM_(PROMPT|INSTRUCTIONS?)$'}
      - has: {field: value, pattern: $TEXT, regex: '^(dedent)?[`"''\[]\s*[^\s]+ [^\s]+ [^\s]+'}
  sample: const SYSTEM_PROMPT = 'You answer order questions.'

- name: prompt-constant
  language: typescript
  kind: prompt
  words: ["PROMPT =", "PROMPT:", "rompt =", "rompt: string =", "INSTRUCTION =", "INSTRUCTIONS =", "INSTRUCTIONS:", "nstructions =", PROMPT_T, romptTemplate]
  hint: (PROMPT|rompt|INSTRUCTIONS?|nstructions)(_?TEMPLATE|Template|_TEXT)?(:\s*string)?\s*=\s*(dedent)?[`'"\[]
  rule:
    kind: variable_declarator
    all:
      - has: {field: name, regex: '(PROMPT|[pP]rompt|INSTRUCTIONS?|[iI]nstructions)(_?TEMPLATE|Template|_TEXT)?$'}
      - any:
          - has: {field: name, regex: '(?i)system'}
          - has: {field: value, regex: &addressed '(?s)You (are|MUST|must|will|have access)|Your (task|job|role|goal)|你是|.{200}'}
      - has: {field: value, pattern: $TEXT, regex: '(?s)^(dedent)?[`"''\[].{15}'}
  sample: const SYSTEM_PROMPT = 'You answer order questions.'

- name: prompt-text
  language: typescript
  kind: prompt
  words: [You are a, You MUST, Your task is, Your job is, 你是一]
  rule:
    any: [{kind: string}, {kind: template_string}]
    regex: '^.\s*(You are an? [^.]{0,60}(assistant|agent|expert|AI|model|specialist)|You MUST (answer|respond|return|call|use)|Your (task|job) is to|你是一[个名位])'
    not: {inside: {regex: '^[A-Za-z_.''"]*(?i:placeholder|example|hint|label)[A-Za-z_''"]*[:=]'}}
  sample: const text = 'You are a helpful assistant.'

- name: prompt-builder
  language: typescript
  kind: prompt
  words: [ystemPrompt]
  hint: (build|create|make|render|generate|compose|assemble)\w*SystemPrompt\w*(\(|<| =)
  rule:
    any: [{kind: function_declaration}, {kind: method_definition}, {kind: variable_declarator}]
    has: {field: name, regex: '^(build|create|make|render|generate|compose|assemble)[A-Za-z]*SystemPrompt'}
  sample: function buildSystemPrompt(options) { return options.text }

- name: prompt-file
  language: typescript
  kind: prompt
  words: [".md'", '.md"', ".md`", ".md?", ".txt'", '.txt"', ".txt`", ".txt?", .hbs, ".prompt'", '.prompt"']
  hint: (?:prompt|system)[\w/.'", -]{0,60}\.(md|txt|hbs|prompt)\b
  rule:
    any: [{kind: import_statement}, {kind: call_expression, has: {field: function, regex: '(?i)read|load|join|resolve|require'}}, {kind: new_expression, regex: ^new URL}]
    regex: '^[^\n]{0,120}(prompts?[/"''.][^\n]{0,60}|system[-_a-z]*\.|[-_]prompt\.)(md|txt|hbs|prompt)["''`?]'
  sample: readFileSync(join(here, 'prompts/system.md'))

- name: request-converter
  language: typescript
  kind: adapter
  observable: true
  words: [convert, prepare, Messages(]
  hint: function\*? (convert|prepare|to|build|transform|serialize)\w*(Messages|Prompt|Input|Tools|Contents)\b
  rule:
    kind: function_declaration
    all:
      - has: {field: name, regex: '^(convertTo[A-Za-z]*(Messages|Prompt|Input|Contents)|prepare[A-Za-z]*Tools|(convert|to|build|transform|serialize)[A-Za-z]*(Messages|Tools))$', not: {regex: UI|Ui|Display|View|Render}}
      - has: {field: body, regex: 'tool_calls|tool_use|tool_result|function_call|functionCall|functionDeclarations|input_schema|toolSpec|toolChoice|(case|role:) .system.'}
  sample: "function convertToAcmeMessages(prompt) { return prompt.map(m => ({ role: m.role, tool_calls: m.calls })) }"

- name: wire-message
  language: typescript
  kind: adapter
  observable: true
  words: [tool_call_id, tool_use_id, function_call_output, functionResponse]
  rule:
    kind: object
    any:
      - all: [{has: {kind: pair, regex: '^role:\s*.tool.'}}, {has: {kind: pair, regex: '^tool_call_id:'}}]
      - has: {kind: pair, regex: '^type:\s*.(tool_result|function_call_output).'}
        all: [{has: {kind: pair, regex: '^(tool_use_id|call_id):'}}]
      - has: {kind: pair, regex: '^functionResponse:\s*\{'}
  sample: "messages.push({ role: 'tool', tool_call_id: id, content })"

- name: history-trimming
  language: typescript
  kind: history
  words: [Messages, History, Conversation]
  hint: (trim|prune|truncate|compact)(Messages|History|Conversation)\b
  rule:
    any: [{kind: function_declaration}, {kind: method_definition}]
    all:
      - has: {field: name, regex: '^(trim|prune|truncate|compact)(Messages|History|Conversation)$'}
      - regex: '[tT]oken|role'
  sample: function trimMessages(messages, maxTokens) { return messages }

- name: injected-message
  language: typescript
  kind: message
  observable: true
  words: ["role: 'user'", 'role: "user"']
  rule:
    kind: object
    all:
      - has: {kind: pair, regex: '^role:\s*.user.'}
      - has: {kind: pair, regex: '^(content|parts):\s*(\[\s*\{[^}]{0,30}text:\s*)?[`"''][^`"'']{0,80}[A-Za-z]+ [a-z]+ [a-z]+'}
    not: {has: {regex: '^(id|key|createdAt)([^A-Za-z]|$)'}}
  sample: "messages.push({ role: 'user', content: 'Continue from where you stopped.' })"

- name: request-body
  language: typescript
  kind: adapter
  observable: true
  words: ["messages: [", 'messages": [']
  rule:
    kind: object
    all: [{has: {regex: '^.?model([^A-Za-z]|$)'}}, {has: {regex: '^.?messages.?: \[\s*\{\s*.?role'}}]
  sample: "JSON.stringify({ model, messages: [{ role: 'user', content: question }] })"
