"""Every rule, in the order in which they run and are documented."""

import os

from kvdoc.api.rule import Ruleset
from kvdoc_rules.config.stale_baseline import stale_baseline
from kvdoc_rules.config.stale_exemption import stale_exemption
from kvdoc_rules.config.unused_ignore import unused_ignore
from kvdoc_rules.prefix.flattened_roles import flattened_roles
from kvdoc_rules.prefix.invalid_prompt_variable import invalid_prompt_variable
from kvdoc_rules.prefix.invalid_tool_order import invalid_tool_order
from kvdoc_rules.prefix.rewritten_history import rewritten_history
from kvdoc_rules.prefix.sliding_window import sliding_window
from kvdoc_rules.prefix.unknown_ordered_tool import unknown_ordered_tool
from kvdoc_rules.prefix.unstable_tool_order import unstable_tool_order
from kvdoc_rules.prefix.volatile_prefix import volatile_prefix
from kvdoc_rules.readme.duplicate_heading import duplicate_heading
from kvdoc_rules.readme.empty_field import empty_field
from kvdoc_rules.readme.field_order import field_order
from kvdoc_rules.readme.missing_field import missing_field
from kvdoc_rules.readme.missing_readme import missing_readme
from kvdoc_rules.readme.missing_section import missing_section
from kvdoc_rules.readme.noncanonical_heading import noncanonical_heading
from kvdoc_rules.readme.translation_mismatch import translation_mismatch
from kvdoc_rules.readme.unreadable_file import unreadable_file
from kvdoc_rules.strict.exempt_with_section import exempt_with_section
from kvdoc_rules.strict.heading_spacing import heading_spacing
from kvdoc_rules.strict.local_link import local_link
from kvdoc_rules.strict.malformed_quote import malformed_quote
from kvdoc_rules.strict.malformed_short_form import malformed_short_form
from kvdoc_rules.strict.misplaced_section import misplaced_section
from kvdoc_rules.strict.no_concrete_literal import no_concrete_literal
from kvdoc_rules.strict.stray_content import stray_content
from kvdoc_rules.strict.unlinked_tool_schema import unlinked_tool_schema
from kvdoc_rules.strict.unlisted_short_form import unlisted_short_form
from kvdoc_rules.strict.unquoted_system_prompt import unquoted_system_prompt
from kvdoc_rules.strict.untitled_entry import untitled_entry
from kvdoc_rules.truth.contradicted_indirect import contradicted_indirect
from kvdoc_rules.truth.contradicted_none import contradicted_none
from kvdoc_rules.truth.stale_inventory import stale_inventory
from kvdoc_rules.truth.stale_quote import stale_quote
from kvdoc_rules.truth.undocumented_prompt import undocumented_prompt
from kvdoc_rules.truth.undocumented_tool import undocumented_tool
from kvdoc_rules.truth.unknown_tool import unknown_tool
from kvdoc_rules.truth.unread_source import unread_source
from kvdoc_rules.truth.wrong_token_count import wrong_token_count

_RULES = (
    missing_readme,
    missing_section,
    missing_field,
    empty_field,
    duplicate_heading,
    unreadable_file,
    noncanonical_heading,
    field_order,
    translation_mismatch,
    exempt_with_section,
    unlisted_short_form,
    malformed_short_form,
    misplaced_section,
    untitled_entry,
    stray_content,
    heading_spacing,
    malformed_quote,
    unquoted_system_prompt,
    no_concrete_literal,
    unlinked_tool_schema,
    local_link,
    contradicted_none,
    contradicted_indirect,
    stale_inventory,
    stale_quote,
    unknown_tool,
    undocumented_tool,
    wrong_token_count,
    undocumented_prompt,
    unread_source,
    volatile_prefix,
    unstable_tool_order,
    sliding_window,
    rewritten_history,
    flattened_roles,
    invalid_tool_order,
    unknown_ordered_tool,
    invalid_prompt_variable,
    stale_exemption,
    stale_baseline,
    unused_ignore,
)

RULESET = Ruleset({rule.name: rule for rule in _RULES}, os.path.dirname(__file__))
