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
  link-page:
    description: Set it to true when a later step uploads the page. The comment's "full diff" then leads to this run's artifacts.
    default: "false"

outputs:
  verdict:
    description: none, quiet, attention, fail or error
    value: ${{ steps.review.outputs.verdict }}
  json:
    description: The path of the review as JSON
    value: ${{ steps.review.outputs.json }}
  page:
    description: The path of the diff page, which is one HTML file. Empty when no dependency changed.
    value: ${{ steps.review.outputs.page }}

runs:
  using: composite
  # Both steps run in the action's own folder, where no file of the pull request can configure npm or Node.
  steps:
    - name: Build Wheelwatch
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --workspace action --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error
        node scripts/build.js
    - name: Review the dependency changes
      id: review
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_LINK_PAGE: ${{ inputs.link-page }}
      run: node dist/cli/action.js
