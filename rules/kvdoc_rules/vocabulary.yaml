# What the names of standard libraries and schema builders mean, in any language.
operations:
  # Gives its subject back, as far as a model could tell.
  keep: [to_string, to_owned, into, clone, cloned, copied, as_str, as_ref, as_deref, as_slice, to_vec, iter, into_iter, iter_mut,
    collect, unwrap, expect, ok, map_err, context, with_context, unwrap_or_default, Some, Ok, Box, Arc, Rc, Borrowed, Owned, Lazy,
    LazyLock, lock, borrow, toString, ToString, valueOf, freeze, structuredClone, copy, deepcopy, Clone, cast_str, raw, decode, encode,
    Ptr, ToPtr, Opt, RawMessage, Must, MappingProxyType, gettext, _, flat, flatten,
    stream, toList, copyOf, unmodifiableList, requireNonNull, ToList, ToArray, AsReadOnly, readAllBytes, getInputStream, getContentAsString,
    copyToString, StreamReader, ReadToEnd, ReadToEndAsync, FromString, FromBytes, FromObjectAsJson, SerializeToElement, JsonValue]
  new: [new, from, with_capacity, of]
  new-text: [String, string, str, Cow]
  new-builder: [StringBuilder, StringIO]
  new-list: [Array, Vec, VecDeque, list, tuple, ArrayList]
  strip: [trim, strip, Trim, TrimSpace]
  strip-start: [trimStart, TrimStart, stripLeading, lstrip, trim_start]
  strip-end: [trimEnd, TrimEnd, stripTrailing, rstrip, trim_end]
  upper: [upper, toUpperCase, to_uppercase, ToUpper]
  lower: [lower, toLowerCase, to_lowercase, ToLower]
  dedent: [dedent, cleandoc, indoc, outdent, stripIndent, stripIndents, unindent, Dedent, Doc, trimIndent]
  join: [join, Join]
  format: [format, format_map, Format]
  printf: [Sprintf, sprintf, formatted]
  template: [Template, from_string, compile, Parse, from_template, fromTemplate, PromptTemplate, SystemPromptTemplate]
  render: [render, render_async, renderString, substitute, safe_substitute, render_template]
  render-into: [Execute]
  replace: [replace, replaceAll, replacen, Replace, ReplaceAll]
  append: [push, append, push_str, add, Add, Append, write, write_str, WriteString, WriteByte, WriteRune, Fprint, push_back]
  append-line: [AppendLine, Fprintln]
  print: [Fprintf, AppendFormat]
  prepend: [unshift, appendleft, push_front]
  insert: [insert, Insert]
  set: [set, put, setdefault]
  extend: [extend, concat, extend_from_slice, chain, addAll, AddRange]
  merge: [assign, putAll, update, dict, Copy]
  map: [map, flatMap, flat_map, filter_map, Select]
  filter: [filter, sorted, toSorted, Where]
  keys: [keys]
  values: [values]
  entries: [items, entries]
  get: [get, getenv, getOrDefault]
  member: [getattr]
  or-else: [unwrap_or, unwrap_or_else, orElse]
  parse: [parse, loads, safe_load, load, from_str, readTree, readValue, Deserialize]
  # Take a path first, and then something else.
  open: [open]
  address: [URL]
  read: [read, read_text, read_bytes, readFileSync, readFile, readTextFile, readTextFileSync, read_to_string, ReadFile, text,
    get_template, get_data, getResource, getResourceAsStream, ClassPathResource, GetManifestResourceStream]
  # Declares a field, and may give its default.
  field: [Field, field, PrivateAttr]

# For any other name.
patterns:
  load: (?i)^_?(load|read|render|fill|interpolate)|(read|load|render)_?(prompt|template|text|file)
  # Fills in what a caller left out of its options.
  defaults: (?i)^(validate|(set|apply|fill)_?defaults?|normali[sz]e)$
  # A library's wrapper for a piece of text.
  content: (?i)text|content|message|part$|block|^system$|^user$|prompt$|instruction|^ptr$|^with\w+Role$

# Types that stand for the type inside them.
wrapper-types: [Optional, Union, Annotated, Final, ClassVar, Option, Box, Arc, Rc, Mutex, RwLock, RefCell, Result, Promise, Readonly,
  Parameters, Json, Type, type, Task, ValueTask]

roles: [system, user, human, assistant, ai, placeholder]

# Where a message, or a part of one, keeps its text.
text-slots: [text, content, contents, parts, message, prompt, template, value]

# A text that speaks to a model, whatever it is called.
prompt-look: >-
  (?m)^\W{0,3}(You are (an?|the|[A-Z]\w+,) |You (MUST|will be given|have access to) |Your (task|job|role|goal) is |你是一?[个名位])

schema:
  types:
    string: [string, String, str, Str, Path, PathBuf, UUID, Uuid, uuid, url, email, Url, HttpUrl, AnyUrl, EmailStr, SecretStr, datetime,
      date, DateTime, Time, char, rune, bytes, WithString, Guid, Uri, URI, LocalDate, LocalDateTime, Instant, DateTimeOffset, JsonStringSchema,
      JsonEnumSchema]
    integer: [int, Integer, integer, int32, int64, uint, uint32, uint64, i8, i16, i32, i64, u8, u16, u32, u64, usize, isize, long, Long,
      bigint, PositiveInt, NonNegativeInt, WithInteger, short, Short, byte, ulong, BigInteger, JsonIntegerSchema]
    number: [number, Number, float, Float, float32, float64, f32, f64, double, Double, Decimal, decimal, WithNumber, BigDecimal,
      JsonNumberSchema]
    boolean: [boolean, Boolean, bool, WithBoolean, JsonBooleanSchema]
    array: [array, Array, list, List, Vec, Sequence, set, Set, HashSet, BTreeSet, tuple, Tuple, Iterable, WithArray, Collection,
      IList, IEnumerable, ICollection, IReadOnlyList, IReadOnlyCollection, JsonArraySchema]
    object: [object, Object, strictObject, looseObject, Struct, record, Record, dict, Dict, Mapping, map, Map, HashMap, BTreeMap,
      WithObject, Dictionary, IDictionary, IReadOnlyDictionary, JsonObjectSchema]
  effects:
    describe: [describe, description, Description, desc, jsonschema, jsonschema_description, Doc, P, ToolParam, McpToolParam,
      ToolArg, JsonPropertyDescription, JsonClassDescription]
    optional: [optional, Optional, Option, nullish, omitempty, omitzero, NotRequired, exactOptional, Nullable]
    required: [required, Required]
    default: [default, Default, prefault, default_factory, DefaultString, DefaultNumber, DefaultBool, DefaultArray, defaultValue]
    enum: [enum, Enum, nativeEnum, Literal, literal, StringEnum, picklist]
    union: [union, Union, discriminatedUnion, anyOf]
    extend: [extend, merge, safeExtend, and, Intersect, Composite]
    pick: [pick]
    omit: [omit]
    partial: [partial, Partial]
    rename: [rename, alias, name, JsonProperty, JsonPropertyName]
    skip: [skip, skip_deserializing, ClassVar, PrivateAttr, JsonIgnore]
    start: [builder]
    property: [addProperty, addStringProperty, addIntegerProperty, addNumberProperty, addBooleanProperty, addEnumProperty]
    keyword: [putAdditionalProperty]
    flatten: [flatten]
    annotated: [Annotated]
    # Gives the schema of its first argument, or of its last.
    first: [zodSchema, jsonSchema, zodToJsonSchema, toJSONSchema, lazySchema, lazy, Unsafe, pipe, Box, Arc, Parameters, Json, to_value,
      schema_for, For, Reflect, NewParamsOneOfByParams, NewParamsOneOfByJSONSchema, FunctionParameters, WithInputSchema, asSchema,
      Properties, Readonly]
    last: [preprocess]
  keywords:
    type: []
    description: [desc]
    properties: [subparams]
    required: []
    items: [eleminfo]
    enum: [enumvalues]
    const: []
    default: []
    anyOf: []
    oneOf: []
    allOf: []
    additionalProperties: []
    format: []
    pattern: [regex]
    minimum: [min, ge, gte]
    maximum: [max, le, lte]
    exclusiveMinimum: [gt]
    exclusiveMaximum: [lt]
    minLength: []
    maxLength: []
    minItems: []
    maxItems: []
    examples: []
    title: []
    nullable: []
  injected-types: >-
    (?x) Context$|ContextWrapper$|^Injected|ToolRuntime|RunnableConfig|CallbackManager|^Depends$|CancellationToken|^ToolCall$
    |(^|CallTool|Http\w*)Request$|^(ToolMemoryId|InvocationParameters|From(Keyed|Kernel)?Services|Kernel|KernelArguments|AIFunctionArguments)$
    |^(Agent|Team|BrowserSession)$|^Mcp(?!ToolParam)|ClaimsPrincipal|(Service|Client|Manager|Repository|Factory)$|^I(?!(ReadOnly)?(List|Collection|Dictionary|Set)|Enumerable)[A-Z][a-z]
  injected-names: [ctx, tool_context, run_context, run_manager, callbacks]
