name: Wheelwatch
description: Compares the old and new wheels of each Python dependency update, and says what changed, breaks or is risky
branding:
  icon: package
  color: blue

inputs:
  token:
    description: Reads the pull request, and writes the comment when it may
    default: ${{ github.token }}
  fail-on:
    description: >-
      high, medium or never: fail on a finding of this severity, or on an update that could not be compared.
      Unless set, .github/wheelwatch.yml on the default branch decides.
    default: ""

runs:
  using: composite
  # Both steps run in the action's own folder, where no file of the pull request can configure npm or Node.
  steps:
    - name: Build Wheelwatch
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error
        npm run --silent build
    - name: Review the dependency changes
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: node dist/cli/action.js
