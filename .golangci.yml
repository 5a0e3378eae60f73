version: "2"

run:
  build-tags: [conformance]

formatters:
  enable: [gofmt, goimports, golines]
  settings:
    golines:
      max-len: 120
      reformat-tags: false
    goimports:
      local-prefixes: [pointbot]
  exclusions:
    paths:
      - bot/internal/store/migrate_answers.go # A released migration is never edited.

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - gosec
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    gocognit:
      min-complexity: 25
    gosec:
      excludes:
        - G104 # errcheck's job
        - G115 # integer conversions: counts and ids here are far from overflow
        - G304 # reading the file that the user names is the command line's job
        - G404 # seeded sampling and jitter need no secure randomness
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        # A comment is for what the name does not say.
        - { name: exported, disabled: true }
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,*testing.B,testing.TB" }]

    # Imports point one way: cmd, bot, then trackers and estimator, then story
    # and points. A trailing $ matches a package without those below it.
    depguard:
      rules:
        config-is-for-the-command:
          files: ["!$test", "!**/cmd/pointbot/**", "!**/deploy/demo/**"]
          deny:
            - { pkg: pointbot/config, desc: only cmd/pointbot reads settings }
        adapters-are-picked-by-the-command:
          files: ["!$test", "!**/cmd/pointbot/**", "!**/trackers/gitea/**", "!**/trackers/jira/**"]
          deny:
            - { pkg: pointbot/trackers/gitea, desc: only cmd/pointbot picks an adapter }
            - { pkg: pointbot/trackers/jira, desc: only cmd/pointbot picks an adapter }
        gitea-sdk:
          files: ["!$test", "!**/trackers/gitea/**", "!**/internal/test/**", "!**/deploy/demo/**"]
          deny:
            - { pkg: code.gitea.io/sdk, desc: only the Gitea adapter imports its SDK }
        jira-sdk:
          files: ["!$test", "!**/trackers/jira/**", "!**/internal/test/**"]
          deny:
            - { pkg: github.com/andygrunwald/go-jira, desc: only the Jira adapter imports its SDK }
        model-sdks:
          files: ["!$test", "!**/estimator/internal/llm/**", "!**/internal/test/**"]
          deny:
            - { pkg: github.com/ollama/ollama, desc: only estimator/internal/llm talks to a model }
            - { pkg: github.com/sashabaranov/go-openai, desc: only estimator/internal/llm talks to a model }
            - { pkg: github.com/anthropics/anthropic-sdk-go, desc: only estimator/internal/llm talks to a model }
        test-support-is-not-shipped:
          files: ["!$test", "!**/internal/test/**", "!**/bot/internal/rig/**", "!**/deploy/demo/**"]
          deny:
            - { pkg: pointbot/internal/test, desc: test support is for tests and the demo }
        trackers:
          files: ["**/trackers/**", "!$test"]
          deny:
            - { pkg: pointbot/bot, desc: a tracker knows nothing of the bot }
        estimator:
          files: ["**/estimator/**", "!$test"]
          deny:
            - { pkg: pointbot/bot, desc: the estimator knows nothing of the bot }
            - { pkg: pointbot/trackers, desc: the estimator knows no tracker }
        story-and-points:
          files: ["**/estimator/story/**", "**/estimator/points/**", "!$test"]
          deny:
            - { pkg: pointbot/estimator, desc: the estimator stands on story and points }
        plumbing:
          files: ["**/internal/plumbing/**", "!$test"]
          allow: [pointbot/internal/plumbing]
          list-mode: lax
          deny:
            - { pkg: pointbot/, desc: plumbing is the bottom floor and imports only plumbing }
        planning:
          files: ["**/internal/planning/**", "!$test"]
          deny:
            - { pkg: pointbot/bot, desc: planning knows nothing of the bot }
            - { pkg: pointbot/trackers, desc: planning knows no tracker }
            - { pkg: pointbot/estimator/backlog, desc: backlog stands on planning }
            - { pkg: pointbot/estimator/eval, desc: eval stands on planning }
        bot-internals:
          files: ["**/bot/internal/**", "!$test"]
          deny:
            - { pkg: pointbot/bot$, desc: an internal package does not import its parent }
        estimator-internals:
          files: ["**/estimator/internal/**", "!$test"]
          deny:
            - { pkg: pointbot/estimator$, desc: an internal package does not import its parent }

  exclusions:
    warn-unused: false
    presets: [std-error-handling]
    rules:
      # Tests and the testbed run programs and write files of their own choosing.
      - path: (_test\.go$|internal/test/|deploy/demo/)
        linters: [gosec]
      # gosec takes the request that go-openai hands this client for one that a stranger sent.
      - path: estimator/internal/llm/gateway_sender\.go$
        linters: [gosec]
        text: G704
      - path: _test\.go$
        linters: [gocognit, unparam]
