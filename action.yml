name: plunge-conformance
description: Check an MCP server against PlungeAI's documented behaviour, or against your own scenarios.
branding:
  icon: check-circle
  color: green

inputs:
  url:
    description: The MCP endpoint. Without it, the bundled mock is tested.
  api-key:
    description: The account's key. Pass a secret.
  api-key-2:
    description: A second account's key, for checks of isolation. Pass a secret.
  paths:
    description: Scenario files or folders, one per line. Without it, the bundled suites run.
  allow:
    description: Effects that the run may have, such as "write,permanent". None by default on a URL.
  baseline:
    description: A file of known failures.
  args:
    description: More options of `plunge-conformance run`, one per line, such as "--jobs=4".
  out:
    description: The folder for the reports.
    default: reports/latest
  artifact:
    description: The name under which that folder is uploaded. Empty for no upload.
    default: conformance-report
  python-version:
    description: The Python that runs the harness. The job's own Python is left as it is.
    default: "3.13"

outputs:
  verdict:
    description: pass, fail or inconclusive. Empty after bad usage.
    value: ${{ steps.run.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install plunge-conformance
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/plunge-conformance"
        "$RUNNER_TEMP/plunge-conformance/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"

    # Inputs reach the script only as variables, so the shell never reads them as code.
    - id: run
      name: Run the scenarios
      shell: bash
      env:
        INPUT_URL: ${{ inputs.url }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_API_KEY_2: ${{ inputs.api-key-2 }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUT: ${{ inputs.out }}
      run: |
        words=(run "--out=$INPUT_OUT")
        add_lines() {
          while read -r line; do
            if [ -n "$line" ]; then words+=("$line"); fi
          done <<< "${1//$'\r'/}"
        }
        if [ -n "$INPUT_API_KEY" ]; then export PLUNGE_API_KEY="$INPUT_API_KEY"; fi
        if [ -n "$INPUT_API_KEY_2" ]; then export PLUNGE_API_KEY_2="$INPUT_API_KEY_2"; fi
        if [ -n "$INPUT_URL" ]; then
          words+=("--url=$INPUT_URL")
        elif [ -n "$INPUT_API_KEY" ] && ! [[ $INPUT_ARGS =~ --(url|stdio|target) ]]; then
          echo "::error::api-key is set but url is empty, so only the bundled mock would be tested."
          exit 2
        fi
        if [ -n "$INPUT_ALLOW" ]; then words+=("--allow=$INPUT_ALLOW"); fi
        if [ -n "$INPUT_BASELINE" ]; then words+=("--baseline=$INPUT_BASELINE"); fi
        add_lines "$INPUT_ARGS"
        if [ -n "$INPUT_PATHS" ]; then words+=(--); add_lines "$INPUT_PATHS"; fi
        # With exec, the signal of a cancelled job reaches the harness, which then cleans up.
        exec "$RUNNER_TEMP/plunge-conformance/bin/plunge-conformance" "${words[@]}"

    - if: ${{ always() && inputs.artifact != '' && steps.run.outputs.verdict != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
