# Python: node kinds, and the origins and sinks of the flow analysis.
nodes:
  comments: [comment]
  strings: [string]
  holes: [interpolation]
  delimiters: [string_start, string_end]
  concatenations: [binary_operator, concatenated_string]
  wrappers: [parenthesized_expression, await]
  lists: [list, tuple]
  spreads: [list_splat, dictionary_splat]
  names: [identifier]
  functions: [function_definition, lambda]
  blocks: [block, module]
  classes: [class_definition]
  returns: [return_statement]
  calls: {call: [function, arguments]}
  members: {attribute: [object, attribute]}
  subscripts: [subscript]
  records: [dictionary]
  pairs: {pair: [key, value], keyword_argument: [name, value]}
  declarations: {assignment: [left, right], named_expression: [name, value]}
  assignments: {}
  additions: {augmented_assignment: [left, right]}
  loops: {for_statement: [left, right], for_in_clause: [left, right]}
  branches: {conditional_expression: [0, 2]}
  comprehensions: [list_comprehension, generator_expression, dictionary_comprehension]
  opaque: [comparison_operator, not_operator, if_clause]
  tail-values: false
  block-scoped: false

raw-string: (?i)[bf]?r
imports: (?m)^\s*(?:from|import)\s+(\w+)
appenders: append|insert|add|write|appendleft
extenders: extend|update
text-carriers: (?i)format|^join$|^(str|repr|int|round|dumps|cleandoc|map|list)$|replace|dedent|render|substitute|prompt|Message$
list-carriers: ^(list|tuple|dict|map|filter|values|items|keys|copy|deepcopy|enumerate|chain|cast)$|^_?(convert|to_|format|prepare)
sorters: sort|sorted
verdicts: startswith|endswith|exists|isinstance

joins:
  - name: join
    words: [.join(]
    rule: {pattern: $SEPARATOR.join($LIST)}
    constraints: {LIST: {any: [{kind: list}, {kind: tuple}]}}
    sample: '", ".join(["a", "b"])'

unshipped:
  # A decorator such as @tool sends its function's docstring to the model. Any other docstring is a comment.
  - name: docstring
    words: ['"""', "'''"]
    rule:
      kind: expression_statement
      has: {kind: string}
      not: {inside: {kind: block, inside: {inside: {kind: decorated_definition, has: {kind: decorator, regex: '(?i)tool|function|prompt'}}}}}
    sample: '"""About this module."""'

origins:
  - name: clock
    hazard: volatile
    words: [now(, today(, time., "import time"]
    rule:
      kind: call
      any:
        - regex: ^time(_ns)?\(\)$
        - has: {field: function, regex: '(^|\.)(datetime|date|dt|arrow|pendulum|timezone|Timestamp)\.(now|utcnow|today)$|^time\.(time|time_ns|monotonic|perf_counter)$'}
        - regex: ^time\.((ctime|asctime|localtime|gmtime)\(\)|strftime\([^,]*\))$
    sample: datetime.now()
  - name: random value
    hazard: volatile
    words: [uuid, random, secrets.]
    rule: {kind: call, has: {field: function, regex: '(^|\.)uuid[147]$|^random\.(random|rand[a-z]+|choices?|sample|uniform|getrandbits)$|^secrets\.(token_|choice|rand)|^os\.urandom$'}}
    sample: uuid.uuid4()
  - name: process id
    hazard: volatile
    words: [getpid, getppid]
    rule: {kind: call, regex: '^(os\.)?getp?pid\(\)$'}
    sample: os.getpid()
  - name: live value
    hazard: volatile
    words: [balance, quota, credits, git]
    hint: balance\b|quota|credits\b|git.{1,4}status
    rule:
      any:
        - kind: attribute
          has: {field: attribute, regex: '^((current|account|remaining)_)?(balance|quota|credits)(_remaining|_left)?$|^git_status$'}
          not: {inside: {kind: call, field: function}}
        - {kind: identifier, regex: '^(balance|quota|credits|git_status)$', inside: {kind: interpolation}}
        - {kind: subscript, regex: '\[.(balance|quota|credits).\]$'}
        - kind: call
          has: {field: function, regex: '(^|\.)_?((get|fetch|read|load)_([a-z]+_)?)?(balance|quota|credits|git[_.]status)$'}
        - kind: call
          regex: ^[a-z_.]*(run|check_output|getoutput|popen)\(\s*\[?.git(.,\s*.| )status
    sample: user.balance
  - name: a set
    hazard: unordered
    words: [tools]
    hint: set\(|\{[^{}:]+\}(?!["'])|\.keys\(\) [&|^-]
    rule:
      any:
        - kind: set
        - kind: set_comprehension
        - {kind: call, has: {field: function, regex: '^(frozen)?set$'}}
        - {kind: binary_operator, regex: '\.keys\(\) [&|^-] '}
    sample: tools = set(names)
  - name: a directory listing
    hazard: unordered
    words: [listdir, glob, iterdir, scandir, os.walk]
    rule: {kind: call, has: {field: function, regex: '(^|\.)(listdir|[ir]?glob|iterdir|scandir)$|^os\.walk$'}}
    sample: os.listdir(folder)
  - name: completion order
    hazard: unordered
    words: [as_completed, imap_unordered]
    rule: {kind: call, has: {field: function, regex: '(^|\.)(as_completed|imap_unordered)$'}}
    sample: asyncio.as_completed(tasks)
  - name: a sort by usage
    hazard: unordered
    words: [sort, most_common]
    rule:
      kind: call
      any:
        - all:
            - has: {field: function, any: [{pattern: $CHANGED.sort}, {regex: ^sorted$}]}
            - has: {field: arguments, has: {kind: keyword_argument, regex: '^key.*(?i:usage|count|uses|hits|frequen|recen|last_?used|popular|score|calls|random)'}}
        - has: {field: function, regex: \.most_common$}
    sample: "sorted(tools, key=lambda t: t.usage)"
  - name: tail
    hazard: window
    words: ["[-", "[len(", "[max("]
    rule: {kind: subscript, has: {kind: slice, regex: '^(-|len\(.*\) ?-|max\()[^:]*:$', not: {regex: '- ?1 ?:$'}}}
    sample: history[-10:]
  - name: tail
    hazard: window
    words: [") - ", ")-"]
    hint: len\([\w.]+\) ?-
    rule:
      kind: subscript
      has: {kind: slice, regex: '^[a-z_]+:$', has: {kind: identifier, pattern: $START}}
      inside:
        stopBy: end
        kind: block
        has: {has: {kind: assignment, regex: '= ?(max\([01], ?)?len\([a-z_.]+\) ?- ?[^1 ]', has: {field: left, pattern: $START}}}
    sample: "def tail(h):\n    start = max(0, len(h) - 9)\n    return h[start:]"
  - name: bounded queue
    hazard: window
    words: [maxlen]
    rule: {kind: call, regex: '^(collections\.)?deque\(.*maxlen'}
    sample: deque(maxlen=20)
  - name: dropped head
    hazard: window
    words: [.pop(, .popleft(, "del "]
    rule:
      any:
        - {pattern: $CHANGED.pop($_), regex: '\([01]\)$'}
        - pattern: $CHANGED.popleft()
        - {kind: delete_statement, has: {kind: subscript, regex: '\[([01]|[01]?:[^\]]+)\]$', pattern: $CHANGED}}
      inside: {stopBy: end, any: [{kind: while_statement}, {kind: if_statement}], has: {field: condition, regex: '>|<'}}
    sample: "while len(history) > 20: history.pop(0)"
  - name: edit
    hazard: rewrite
    words: [content]
    hint: content.{0,2} ?=[^=]|\] ?= ?\{
    rule:
      kind: assignment
      any:
        - has: {field: left, any: [{pattern: $CHANGED.content}, {pattern: '$CHANGED[$_]', regex: '\[.content.\]$'}]}
        - all:
            - has: {field: left, pattern: '$CHANGED[$_]', regex: '\[[a-z_0-9]+\]$'}
            - has: {field: right, kind: dictionary, regex: '.content.:', not: {regex: 'role.:\s*.system'}}
      not:
        any:
          - has: {field: left, regex: '\[-1\]|last|latest|current'}
          # Marking a cache breakpoint changes no content.
          - regex: cache_control|cachePoint
          # Reformatting every message gives the same text on each turn.
          - has: {field: right, regex: content}
            inside: {stopBy: end, kind: for_statement, has: {field: right, regex: '^[A-Za-z_.]+$'}}
    sample: messages[2]["content"] = "(removed)"
  - name: transcript
    hazard: flattened
    words: [role]
    hint: role\b[^\n]{0,40}[:>\]][^\n]{0,60}\b(content|text)\b
    rule:
      any:
        - {kind: string, all: [{has: {kind: interpolation, regex: role}}, {has: {kind: interpolation, regex: content|text}}]}
        - {kind: binary_operator, regex: '^.{0,40}role.{0,60}content'}
        - {kind: call, regex: '^.{0,30}\.format\(.{0,40}role.{0,60}content'}
      inside: {stopBy: end, any: [{kind: for_statement}, {kind: list_comprehension}, {kind: generator_expression}]}
    sample: '[f"{m.role}: {m.content}" for m in history]'

sinks:
  - name: system prompt
    hazards: [volatile, flattened]
    message: true
    words: [system, developer, System, SYSTEM]
    rule:
      any:
        - kind: dictionary
          all:
            - has: {kind: pair, regex: '^.role.:\s*.(system|developer)'}
            - has: {kind: pair, regex: '^.content.:', has: {field: value, pattern: $VALUE}}
        - kind: call
          has:
            kind: argument_list
            all:
              - has: {kind: keyword_argument, regex: '^role=(.(system|developer).|[A-Za-z.]*\.SYSTEM)$'}
              - has: {kind: keyword_argument, regex: '^(contents?|text)=', has: {field: value, pattern: $VALUE}}
        - pattern: SystemMessage($VALUE)
        - {kind: tuple, pattern: '($_, $VALUE)', regex: '^\(\s*.system.,'}
    sample: 'x = {"role": "system", "content": text}'
  - name: system prompt
    hazards: [volatile, flattened]
    words: [system, instruction]
    rule:
      any:
        - kind: keyword_argument
          regex: ^(system(_prompt|_instruction|_message)?|instructions?)=
          has: {field: value, pattern: $VALUE}
          inside:
            any:
              - has: {regex: '^(model|messages|tools|input|contents|system_[a-z]+)='}
              - follows: {regex: '(Agent|FastMCP|\.create|\.stream)$'}
        - {kind: pair, regex: '^.(system|instructions).:', has: {field: value, pattern: $VALUE}, inside: {has: {regex: '^.(model|messages).:'}}}
    sample: client.messages.create(model=model, system=text)
  - name: system prompt
    hazards: [volatile]
    words: [system_prompt, system_instruction, SYSTEM_PROMPT, .instructions]
    rule:
      any:
        - kind: function_definition
          any:
            - has: {field: name, regex: '^_?((build|create|make|get|render|generate|compose|assemble|format|construct)_([a-z]+_)*)?system_(prompt|instructions?)(_text)?$'}
            - follows: {kind: decorator, regex: '\.(system_prompt|instructions)'}
        - kind: assignment
          all: [{has: {field: left, regex: '(system_prompt|SYSTEM_PROMPT)$'}}, {has: {field: right, pattern: $VALUE}}]
    sample: "def build_system_prompt(): return text"
  - name: tool definition
    hazards: [volatile]
    words: [description]
    rule:
      has: {field: value, pattern: $VALUE}
      any:
        - kind: pair
          regex: '^.(name|description).:'
          inside: {all: [{has: {regex: '^.description.:'}}, {has: {regex: '^.(input_schema|inputSchema|parameters).:'}}]}
        - kind: keyword_argument
          regex: ^(name|description)=
          inside: {follows: {regex: '(^|[._])tool$|Tool(\.from_[a-z]+)?$|FunctionDeclaration$|ToolDefinition$'}}
    sample: Tool(name=name, description=text)
  - name: tool list
    hazards: [unordered]
    words: [tools=, 'tools":', "tools':", bind_tools(, 'tools"]', "tools']"]
    rule:
      any:
        - kind: keyword_argument
          regex: ^tools=
          has: {field: value, pattern: $VALUE}
          inside: &request
            any:
              - has: {regex: '^.?(model|modelId|max_tokens).?[=:]'}
              - follows: {regex: '(messages|completions|responses)\.(create|stream|parse)$|generate_content$|completion$|(llm|model|provider|client)\.a?(chat|complete|invoke|generate|stream)$|Agent$|GenerateContentConfig$'}
        - {kind: pair, regex: '^.tools.:', has: {field: value, pattern: $VALUE}, inside: *request}
        - {kind: assignment, regex: '^(kw|kwargs|params|payload|body|request)[a-z_]*\[.tools.\]', has: {field: right, pattern: $VALUE}, inside: &sender {stopBy: end, kind: function_definition, regex: '(messages|completions|responses)\.(create|stream)|completion\(|.model.[\]:]'}}
        - pattern: $_.bind_tools($VALUE)
    sample: client.messages.create(model=model, tools=tools)
  - name: request
    hazards: [window, rewrite, flattened]
    words: [messages=, 'messages":', "messages':", input=, contents=, 'contents":', prompt=, invoke(, .chat(, .achat(, .stream(, .astream(, client.create(, 'messages"]', "messages']"]
    rule:
      any:
        - {kind: keyword_argument, regex: '^(messages|input|contents|prompt)=', has: {field: value, pattern: $VALUE}, inside: *request}
        - {kind: pair, regex: '^.(messages|contents).:', has: {field: value, pattern: $VALUE}, inside: *request}
        - {kind: assignment, regex: '^(kw|kwargs|params|payload|body|request)[a-z_]*\[.messages.\]', has: {field: right, pattern: $VALUE}, inside: *sender}
        - {pattern: $_.$_($VALUE), regex: '^[a-z_.]*(llm|model|model_client)\.a?(invoke|chat|stream|create)\('}
    sample: client.messages.create(model=model, messages=history)
