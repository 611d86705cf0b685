# Tests, checks and compares every Pulumi Go project in a repository, for each pull request.
# Copy it to .github/workflows/, and set the two values under "env".
#
# The job runs the pull request's code, so give it no cloud, cluster or Pulumi credentials. It needs none.
name: lazyk8s

on: pull_request

env:
  # A Git repository that holds lazyk8s, and a tag or a commit in it.
  LAZYK8S_URL: https://git.example.com/lazyk8s.git
  LAZYK8S_VERSION: v0.1.0

permissions:
  actions: read # for uploading findings in a private repository
  contents: read
  pull-requests: write
  security-events: write

concurrency:
  group: lazyk8s-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-go@v5
        id: go
        with:
          go-version: stable
          cache: false # the next step also finds a go.mod in a subfolder

      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/go-build
            ~/.cache/lazyk8s
            ~/go/pkg/mod
          key: lazyk8s-${{ runner.os }}-${{ steps.go.outputs.go-version }}-${{ env.LAZYK8S_VERSION }}-${{ hashFiles('**/go.sum') }}
          restore-keys: lazyk8s-${{ runner.os }}-${{ steps.go.outputs.go-version }}-

      - name: Install lazyk8s
        id: install
        run: |
          git config --global "url.$LAZYK8S_URL.insteadOf" https://github.com/lazyk8s/lazyk8s
          export GOPRIVATE="github.com/lazyk8s/lazyk8s${GOPRIVATE:+,$GOPRIVATE}"
          echo "GOPRIVATE=$GOPRIVATE" >>"$GITHUB_ENV"
          # With the flags of "lazyk8s build", the command and your programs share compiled packages.
          GOBIN="$RUNNER_TEMP/bin" go install -trimpath '-gcflags=all=-N -l -dwarf=false' '-ldflags=-s -w' \
            "github.com/lazyk8s/lazyk8s/cmd/lazyk8s@$LAZYK8S_VERSION"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - name: Test
        run: |
          failed=0
          while IFS= read -r -d '' module; do
            (cd "$(dirname "$module")" && lazyk8s test ./... </dev/null) || failed=1
          done < <(git ls-files -z ':(glob)**/go.mod' ':(glob,exclude)**/testdata/**')
          exit "$failed"

      - name: Check
        id: check
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          failed=0
          lazyk8s check ./... --format sarif >"$RUNNER_TEMP/check.sarif" || failed=1
          if [ -s "$RUNNER_TEMP/check.sarif" ]; then echo "report=true" >>"$GITHUB_OUTPUT"; fi
          exit "$failed"

      - name: Show the findings beside their lines
        if: ${{ !cancelled() && steps.check.outputs.report }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/check.sarif
          category: lazyk8s

      - name: Compare with the base branch
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          # The clone has one commit, so it lacks the point at which the two branches part.
          base=refs/remotes/origin/$GITHUB_BASE_REF
          fetch=(git fetch --quiet --no-tags)
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then fetch+=(--unshallow); fi
          failed=0
          {
            "${fetch[@]}" origin "+refs/heads/$GITHUB_BASE_REF:$base" &&
              lazyk8s diff ./... --base "origin/$GITHUB_BASE_REF" --format markdown --exit-code=false
          } >"$RUNNER_TEMP/diff.md" || failed=1
          if [ "$failed" = 1 ]; then
            printf '\n**The comparison failed, so changes may be missing here.** See the log of the job.\n' >>"$RUNNER_TEMP/diff.md"
          fi
          cat "$RUNNER_TEMP/diff.md" >>"$GITHUB_STEP_SUMMARY"
          exit "$failed"

      # A pull request from a fork gets a token that cannot comment. Its comparison is in the job's summary.
      - name: Post the comparison, or update its comment
        if: ${{ !cancelled() && steps.install.outcome == 'success' && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          id=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq '.[] | select(.user.type == "Bot" and (.body | startswith("<!-- lazyk8s -->"))) | .id' | tail -n 1)
          if [ -n "$id" ]; then request=(--method PATCH "$issues/comments/$id"); else request=("$issues/$NUMBER/comments"); fi
          { echo '<!-- lazyk8s -->'; cat "$RUNNER_TEMP/diff.md"; } | gh api "${request[@]}" --field body=@- --silent
