# What keeps a prefix from being cached, and what carries it there. Each value is a regular expression.
origins:
  - name: clock
    hazard: volatile
    call: (^|\.)(datetime|date|dt|arrow|pendulum|timezone|Timestamp|Date|performance|DateTime|Utc|Local|SystemTime|OffsetDateTime|Zoned|Instant|Local(Date)?(Time)?|ZonedDateTime)\.(now|utcnow|today|now_utc|now_local)$|^time\.(Now|time|time_ns|monotonic|perf_counter)$|^Temporal\.Now\.\w+$|^System\.currentTimeMillis$
    read: ^DateTime(Offset)?\.(Now|UtcNow|Today)$
  - {name: clock, hazard: volatile, arguments: none, call: '^(Date|dayjs|moment|time(_ns)?|time\.(ctime|asctime|localtime|gmtime))$'}
  - {name: clock, hazard: volatile, imported: true, call: ^time\.strftime$, holds: '\((?!.%[zZ].\))[^,]*\)$'}
  - name: random value
    hazard: volatile
    call: (^|\.)(uuid[147]|random(UUID|Bytes|Int)|uuid(v[147]|\.v[147])|nanoid|ulid|Uuid\.(new_v4|now_v7)|Guid\.NewGuid)$|^(uuid|Math\.random|os\.urandom|rand\.random)$|^random\.(random|rand[a-z]+|choices?|sample|uniform|getrandbits)$|^secrets\.(token_|choice|rand)|^uuid\.New(String|Random|V7)?$|^rand\.(Int|Uint|Float|Text)
  - {name: random value, hazard: volatile, arguments: none, call: '^generate\w*Id$', sinks: [request]}
  - {name: process id, hazard: volatile, call: '^(os\.)?[gG]etp?pid$|^process\.uptime$', read: '^process\.p?pid$'}
  - name: live value
    hazard: volatile
    call: (?i)(^|\.)_?((get|fetch|read|load)_?([a-z]+_?)?)?(balance|quota|credits|git[_.]?status)$
    read: (?i)(^|\.)((current|account|remaining)_?)?(balance|quota|credits)(_?remaining|_?left)?$|(^|\.)git_?status$
  - {name: live value, hazard: volatile, call: '(exec|spawn|run|check_output|getoutput|popen|\$)\w*$', holds: '[(`]\s*\[?.?git(.,\s*\[?.| )status'}
  - name: value of this turn
    hazard: volatile
    sinks: [system prompt]
    arguments: some
    call: (?i)(memor(y|ies)|mem|notes|store|index|retriever|knowledge\w*|db|rag|kb)\.a?(search|retrieve|recall)$|(similarity|semantic|vector)_?search\w*$
    read: (?i)(^|\.)(incoming|inbound|msg|message)\.id$|(^|\.)(message_?id|open_?(files|tabs))$
  - {name: a set, hazard: unordered, languages: [python], arguments: some, call: '^(frozen)?set$'}
  - {name: a directory listing, hazard: unordered, languages: [python], library: true, call: '(^|\.)(listdir|[ir]?glob|iterdir|scandir)$|^os\.walk$'}
  - {name: a directory listing, hazard: unordered, languages: [rust], call: '(^|\.)fs\.read_dir$'}
  # Node sorts a listing on most systems, but does not promise to.
  - {name: a directory listing, hazard: unordered, languages: [typescript], library: true, sinks: [tool list], call: '(^|\.)(readdir(Sync)?|glob(Sync|by|\.sync)?)$'}
  - {name: completion order, hazard: unordered, call: '(^|\.)(as_completed|imap_unordered|buffer_unordered|join_next)$'}
  - {name: a sort by usage, hazard: unordered, sinks: [tool list], call: \.most_common$}
  - {name: a server's answer, hazard: unordered, sinks: [tool list], library: true, call: '(?i)(session|client|server|conn\w*|peer)\.list_?(all_?)?tools$|^load_mcp_tools$'}
  - {name: bounded queue, hazard: window, call: (^|\.)deque$, holds: maxlen}

unordered-types:
  go: ^map$
  rust: ^(Fx|A)?Hash(Map|Set)$|^DashMap$
  python: ^(set|Set|frozenset|FrozenSet)$
  # A HashMap of strings has the same order in every run. `Set.of` does not.
  java: ^IdentityHashMap$

# Calls that go through a collection.
iterators: ^(iter|into_iter|iter_mut|values|into_values|keys|into_keys|Values|Keys|All|items|join|list|tuple|map|stream|keySet|entrySet|extend)$
sorters: (?i)sort
usage: (?i)usage|(?<![a-z])count|[a-z]Count\b|\buses\b|hits|frequen|recen|last_?used|popular|score|\bcalls\b|random
# Calls and fields that say something of a value, and hold nothing of it.
verdicts: (?i)^(starts_?with|ends_?with|exists|isinstance|includes|contains\w*|has|some|every|any|all|len|length|size|count|is_?empty|is_\w+|test|index_?of|tz\w*|zone|location|astimezone|getTimezoneOffset|offset|utcoffset)$
measures: ^(length|size|Count|tzinfo)$
# A library's functions whose arguments end up in their result.
text-carriers: (?i)format|^(str|string|repr|int|round|dumps|stringify|marshal\w*|Sprint\w*|itoa|list|tuple|append(Line)?|concat|from|collect|map|valueOf)$|replace|dedent|render|substitute|Message$
list-carriers: (?i)^(list|tuple|dict|map|filter|values|items|keys|enumerate|reversed|chain|cast|append|from|collect|concat|clone|resolve|fromEntries|entries)$|^_?(convert|to_|format|prepare)
serializers: ^(dumps|stringify|Marshal(Indent)?|to_string_pretty|writeValueAsString|toJson|Serialize)$
history: (?i)(^|_|[a-z](?=[A-Z]))(history|messages|conversation|transcript)$
head-droppers: ^(shift|popleft|pop_front|removeFirst|pollFirst|Dequeue)\(|^(pop|remove|splice|RemoveAt|RemoveRange)\([01]$
# Calls that take a part of a list by position.
ranges: ^(slice|take|skip|subList)$
contents: ^(?i:content|text|output|result)$
newest: (?i)last|latest|current|sys|first
ageing: (?i)\b(old|older|age|stale)\b|_old|old_|keep|recent|budget|prun|compact|cutoff|protect
breakpoints: (?i)cache_?control|cache_?point
# What takes a request and sends it to no model, and where a system message that stands alone is taken to come first.
bystanders: (?i:count_?tokens|token_?count|estimate|num_tokens)|\b(?i:log(ger|ging)?)\b|(Detail|Record|Recorder|Event|Span|Log|Trace)$|Log(?![a-z])
leaders: (?i)prompt|system|preamble|instruction|messages
tail-finders: (?i)recent|tail|window
date-only: today|\.date\(\)|date_naive|DateString|DateOnly|\.year\b|Year\(|(?:slice|substring|substr)\(0, ?10\)|\[0?:10\]|split\(.T.\)|%[YFB]|2006-01-02|yyyy|YYYY
time-of-day: '%-?[HIMSXTRc]|15:04|HH|[hH]our|[mM]inute|TimeString'
