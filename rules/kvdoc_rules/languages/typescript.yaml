# TypeScript and JavaScript: node kinds, and the origins and sinks of the flow analysis.
nodes:
  comments: [comment]
  strings: [string, template_string]
  holes: [template_substitution]
  delimiters: []
  concatenations: [binary_expression]
  wrappers: [parenthesized_expression, as_expression, satisfies_expression, non_null_expression, await_expression]
  lists: [array]
  spreads: [spread_element]
  names: [identifier, shorthand_property_identifier, shorthand_property_identifier_pattern]
  functions: [function_declaration, function_expression, arrow_function, method_definition, generator_function_declaration]
  blocks: [statement_block, program, switch_case, class_body]
  classes: [class_body]
  returns: [return_statement]
  calls: {call_expression: [function, arguments], new_expression: [constructor, arguments]}
  members: {member_expression: [object, property]}
  subscripts: [subscript_expression]
  records: [object]
  pairs: {pair: [key, value]}
  declarations: {variable_declarator: [name, value], public_field_definition: [name, value]}
  assignments: {assignment_expression: [left, right]}
  additions: {augmented_assignment_expression: [left, right]}
  loops: {for_in_statement: [left, right]}
  branches: {ternary_expression: [1, 2], as_expression: [0], satisfies_expression: [0]}
  comprehensions: []
  opaque: [class, regex]
  tail-values: false
  block-scoped: true

raw-string: (?!)
imports: (?:\bfrom|\bimport|\brequire)\s*\(?\s*['"]([^'"\n]+)['"]
appenders: push|unshift|add|set
extenders: (?!)
text-carriers: (?i)format|^join$|^string|replace|concat|dedent|render|template|interpolate|prompt|^(flat)?map$|^(floor|round|ceil|assign)$
list-carriers: ^(map|flatMap|flat|filter|concat|slice|values|entries|keys|from|fromEntries|all|Set|Map|structuredClone)$|^(convert|to[A-Z]|format|prepare)
sorters: sort|toSorted|sortBy|orderBy
verdicts: has|includes|startsWith|endsWith|test|some|every

joins:
  - name: join
    words: [.join(]
    rule: {pattern: $LIST.join($SEPARATOR)}
    constraints: {LIST: {kind: array}}
    sample: "['a', 'b'].join(', ')"

unshipped:
  - name: in-source test
    words: [import.meta.vitest]
    rule: {kind: if_statement, has: {field: condition, regex: import\.meta\.vitest}}
    sample: if (import.meta.vitest) { check() }

origins:
  - name: clock
    hazard: volatile
    words: [Date, .now(, dayjs(, moment(, Temporal.Now]
    hint: Date\(\)|new Date\b[^(]|\.now\(|dayjs\(\)|moment\(\)|Temporal\.Now
    rule:
      any: [{kind: new_expression}, {kind: call_expression}]
      regex: ^(new Date|((new )?Date|(Date|performance|DateTime)\.now|dayjs|moment|Temporal\.Now\.[A-Za-z]+)\(\))$
    sample: new Date()
  - name: random value
    hazard: volatile
    words: [andom, uuid, nanoid, ulid(]
    hint: (andom(UUID|Bytes|Int)?|uuid(v[147]|\.v[147])?|nanoid|ulid)\(
    rule:
      kind: call_expression
      has: {field: function, regex: '^(Math\.random|([a-zA-Z]+\.)*random(UUID|Bytes|Int)|uuid(v[147]|\.v[147])?|nanoid|ulid)$'}
    sample: crypto.randomUUID()
  - name: process id
    hazard: volatile
    words: [process.pid, process.ppid, process.uptime]
    rule: {kind: member_expression, regex: '^process\.(p?pid|uptime)$'}
    sample: process.pid
  - name: live value
    hazard: volatile
    words: [alance, uota, redits, itStatus, git status, "'status'", '"status"']
    hint: alance\b|uota\b|redits\b|itStatus|git status|git.{1,6}status
    rule:
      any:
        - kind: member_expression
          has: {field: property, regex: '^((get|fetch|current|account|remaining)([A-Z][a-z]+)?(Balance|Quota|Credits)|balance|quota|credits|quotaRemaining|(get|fetch|read)?[gG]itStatus)$'}
          not: {inside: {kind: call_expression, field: function}}
        - {kind: identifier, regex: '^(balance|quota|credits|gitStatus)$', inside: {kind: template_substitution}}
        - kind: call_expression
          has: {field: function, regex: '(^|\.)((get|fetch|read|load)([A-Z][a-z]+)?(Balance|Quota|Credits)|balance|quota|(get|fetch|read)?[gG]itStatus|git\.status)$'}
        - kind: call_expression
          regex: ^[A-Za-z.$]*(exec|spawn|run|\$)[A-Za-z]*[(`].?git(.,\s*\[.| )status
    sample: user.balance
  - name: a directory listing
    hazard: unordered
    words: [readdir, glob(, globSync(, globby(, glob.sync(]
    rule: {kind: call_expression, has: {field: function, regex: '(^|\.)(readdir(Sync)?|glob(Sync|by|\.sync)?)$'}}
    sample: fs.readdirSync(dir)
  - name: completion order
    hazard: unordered
    words: [Promise.all, .then(, forEach(async]
    rule:
      kind: call_expression
      has: {field: function, any: [{pattern: $CHANGED.push}, {pattern: $CHANGED.set}]}
      inside:
        stopBy: &callback {any: [{kind: arrow_function}, {kind: function_expression}]}
        all: [*callback]
        inside:
          kind: arguments
          inside:
            kind: call_expression
            any:
              - has: {field: function, regex: \.(map|forEach)$}
                regex: (?s)\(\s*async.*await
              - has: {field: function, regex: \.then$}
                inside: {stopBy: end, any: [{kind: for_in_statement}, {kind: call_expression, has: {field: function, regex: \.(map|forEach)$|Promise\.all}}]}
    sample: await Promise.all(servers.map(async s => { tools.push(...(await s.list())) }))
  - name: a sort by usage
    hazard: unordered
    words: [.sort(, .toSorted(]
    hint: ort(ed)?\([\s\S]{0,160}(?i:usage|count|uses\b|hits|frequen|recen|last_?used|popular|score|calls\b|random)
    rule:
      kind: call_expression
      all:
        - has: {field: function, any: [{pattern: $CHANGED.sort}, {pattern: $_.toSorted}]}
        - has: {field: arguments, regex: '(?i:usage|count|uses[^a-z]|hits|frequen|recen|last_?used|popular|score|calls[^a-z]|random)'}
    sample: tools.sort((a, b) => b.usageCount - a.usageCount)
  - name: tail
    hazard: window
    words: [.slice(]
    hint: \.slice\(\s*(-|Math\.max|[\w.]+length ?-)
    rule:
      kind: call_expression
      all:
        - has: {field: function, regex: \.slice$}
        - has: {field: arguments, regex: '^\(\s*(-|Math\.max\(|[A-Za-z_.]+length ?-)', not: {any: [{regex: '- ?1\)+$'}, {has: {nthChild: 2}}]}}
    sample: history.slice(-10)
  - name: dropped head
    hazard: window
    words: [.shift(), ".splice(0,", ".splice(1,"]
    rule:
      any: [{pattern: $CHANGED.shift()}, {pattern: '$CHANGED.splice($_, $_)', regex: 'splice\([01],'}]
      inside: {stopBy: end, any: [{kind: while_statement}, {kind: if_statement}], has: {field: condition, regex: '>|<'}}
    sample: while (history.length > 20) history.shift()
  - name: edit
    hazard: rewrite
    words: [.content =, .content=]
    rule:
      kind: assignment_expression
      has: {field: left, pattern: $CHANGED.content, not: {regex: '- ?1[\])]|(?i:last|latest|current)'}}
      not:
        any:
          # Marking a cache breakpoint changes no content.
          - regex: cache_control|cacheControl|cachePoint
          # Reformatting every message gives the same text on each turn.
          - has: {field: right, regex: content}
            inside: {stopBy: end, kind: for_in_statement, has: {field: right, regex: '^[A-Za-z_.]+$'}}
    sample: messages[2].content = '(removed)'
  - name: edit
    hazard: rewrite
    words: ["] = {"]
    rule:
      kind: assignment_expression
      all:
        - has: {field: left, pattern: '$CHANGED[$_]', regex: '\[[a-z0-9]+\]$', not: {regex: '(?i:last)'}}
        - has: {field: right, kind: object, has: {regex: ^content}}
      # A system message that is set anew is volatile-prefix's to judge, by what it holds.
      not: {regex: 'cache_control|cacheControl|cachePoint|role:\s*.system'}
    sample: "messages[i] = { ...messages[i], content: '(removed)' }"
  - name: transcript
    hazard: flattened
    words: [role]
    hint: role\b[\w.() ]{0,20}[}+?][\s\S]{0,80}\b(content|text)\b
    rule:
      any: [{kind: template_string}, {kind: binary_expression, has: {field: operator, regex: ^\+$}}]
      regex: (?s)^.{0,60}(\.|\$\{)role[^A-Za-z].{0,80}[.{](content|text)
      inside: {stopBy: end, any: [{kind: for_in_statement}, {kind: for_statement}, {kind: call_expression, has: {field: function, regex: \.(map|reduce|forEach)$}}]}
    sample: "history.map(m => `${m.role}: ${m.content}`)"

sinks:
  - name: system prompt
    hazards: [volatile, flattened]
    message: true
    words: ["'system'", '"system"', "'developer'", '"developer"']
    hint: role.?:\s*.(system|developer)
    rule:
      kind: object
      all:
        - has: {kind: pair, regex: '^.?role.?:\s*.(system|developer)'}
        - has: {any: [{kind: pair, regex: '^.?content.?:', has: {field: value, pattern: $VALUE}}, {kind: shorthand_property_identifier, regex: ^content$, pattern: $VALUE}]}
    sample: "x = { role: 'system', content: text }"
  - name: system prompt
    hazards: [volatile]
    message: true
    words: [SystemMessage(]
    rule: {kind: new_expression, pattern: new SystemMessage($VALUE)}
    sample: new SystemMessage(text)
  - name: system prompt
    hazards: [volatile, flattened]
    words: [system, instructions]
    hint: (system(Prompt|Instruction|Message)?|instructions)\s*[:,}]
    rule:
      any:
        - {kind: pair, regex: '^.?(system(Prompt|Instruction|Message)?|instructions).?:', has: {field: value, pattern: $VALUE}}
        - {kind: shorthand_property_identifier, regex: '^(system(Prompt|Instruction|Message)?|instructions)$'}
      inside: {kind: object, has: {regex: '^.?(model|messages|tools|prompt|input|contents|system[A-Z][a-z]+)([^A-Za-z]|$)'}}
    sample: generateText({ model, system })
  - name: system prompt
    hazards: [volatile]
    words: [ystemPrompt, ystemInstruction, ystemMessage, SYSTEM_PROMPT]
    rule:
      any:
        - any: [{kind: function_declaration}, {kind: method_definition}]
          has: {field: name, regex: '^[_#]?((build|create|make|get|render|generate|compose|assemble|format|construct)[A-Za-z]*S|s)ystem(Prompt|Instructions?)(Text)?$'}
        - kind: variable_declarator
          all: [{has: {field: name, regex: '[sS]ystemPrompt$|SYSTEM_PROMPT$'}}, {has: {field: value, pattern: $VALUE}}]
    sample: function buildSystemPrompt() { return text }
  - name: system prompt
    hazards: [volatile]
    words: [systemPrompt.section, systemPrompt.variable]
    rule: {any: [{pattern: $_.section($VALUE)}, {pattern: '$_.variable($_, $VALUE)'}], regex: '^[A-Za-z.]*systemPrompt\.'}
    sample: ctx.systemPrompt.section({ name, text })
  - name: tool definition
    hazards: [volatile]
    words: [description]
    hint: inputSchema|input_schema|parameters\b|[tT]ool\(
    rule:
      any:
        - {kind: pair, regex: '^.?(name|description).?:', has: {field: value, pattern: $VALUE}}
        - {kind: shorthand_property_identifier, regex: ^description$}
      inside:
        kind: object
        all: [{has: {regex: '^.?description'}}]
        any:
          - has: {regex: '^.?(inputSchema|input_schema|parameters)([^A-Za-z]|$)'}
          - inside: {kind: arguments, follows: {regex: '[tT]ool$'}}
    sample: "tool({ description: text, inputSchema })"
  - name: tool definition
    hazards: [volatile]
    words: [.tool(]
    rule: {pattern: '$_.tool($_, $VALUE, $$$)'}
    constraints: {VALUE: {not: {any: [{kind: arrow_function}, {kind: object}]}}}
    sample: server.tool('search', text, schema, run)
  - name: tool list
    hazards: [unordered]
    words: [tools]
    hint: tools\s*[:,}]
    rule:
      any:
        - {kind: pair, regex: '^.?tools.?:', has: {field: value, pattern: $VALUE}}
        - {kind: shorthand_property_identifier, regex: ^tools$}
      inside: &request
        kind: object
        any:
          - has: {regex: '^.?(model|modelId|max_tokens)([^A-Za-z]|$)'}
          - inside: {kind: arguments, follows: {regex: '(messages|completions|responses)\.(create|stream|parse)$|(generate|stream)(Text|Object|Content)$|(llm|model|provider|client)\.(chat|complete|invoke|generate|stream)$|Agent$'}}
    sample: client.messages.create({ model, tools })
  - name: tool list
    hazards: [unordered]
    words: [.bindTools(]
    rule: {pattern: $_.bindTools($VALUE)}
    sample: model.bindTools(tools)
  - name: request
    hazards: [window, rewrite]
    words: ["messages:", "messages,", "messages }", "messages}", "messages\n", 'messages":', "input:", "input,", "input }", "contents:", "contents,", "contents }"]
    rule:
      any:
        - {kind: pair, regex: '^.?(messages|input|contents).?:', has: {field: value, pattern: $VALUE}}
        - {kind: shorthand_property_identifier, regex: ^(messages|input|contents)$}
      inside: *request
    sample: client.messages.create({ model, messages })
  - name: request
    hazards: [flattened]
    words: [messages, prompt, input, contents]
    rule:
      any:
        - {kind: pair, regex: '^.?(messages|prompt|input|contents).?:', has: {field: value, pattern: $VALUE}}
        - {kind: shorthand_property_identifier, regex: ^(messages|prompt|input|contents)$}
      inside: *request
    sample: generateText({ model, prompt })
