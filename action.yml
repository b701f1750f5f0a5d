name: kvdoc
description: Check that each package which the model sees documents it truthfully.
branding: {icon: layers, color: green}

inputs:
  path:
    description: The folder to check.
    default: .
  since:
    description: "A ref, such as origin/main: report only what changed since it. Check out with `fetch-depth: 0`."
    default: ""
  fail-on:
    description: error or warning.
    default: error
  fail-under:
    description: The percentage of required packages to gate at. The default is the config's, if it has one.
    default: ""

runs:
  using: composite
  steps:
    - name: Install kvdoc
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/kvdoc"
        "$RUNNER_TEMP/kvdoc/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    # Inputs go through the environment, so that none of them is ever read as shell code.
    - name: Annotate, summarise and gate
      shell: bash
      env:
        KVDOC_PATH: ${{ inputs.path }}
        KVDOC_SINCE: ${{ inputs.since }}
        KVDOC_FAIL_ON: ${{ inputs.fail-on }}
        KVDOC_FAIL_UNDER: ${{ inputs.fail-under }}
      run: |
        kvdoc() { "$RUNNER_TEMP/kvdoc/bin/kvdoc" "$@" ${KVDOC_SINCE:+"--since=$KVDOC_SINCE"} -- "$KVDOC_PATH"; }
        status=0
        kvdoc check --format github "--fail-on=$KVDOC_FAIL_ON" || status=$?
        [ "$status" -le 1 ] || exit "$status"
        kvdoc report --format markdown >> "$GITHUB_STEP_SUMMARY"
        kvdoc coverage ${KVDOC_FAIL_UNDER:+"--fail-under=$KVDOC_FAIL_UNDER"} || status=$?
        exit "$status"
