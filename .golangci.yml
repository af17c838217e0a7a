version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocognit:
      min-complexity: 25
    govet:
      settings:
        printf:
          funcs: [keel/internal/lang.T]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Errors that people read are whole sentences.
      checks: [all, -ST1005]
    revive:
      enable-default-rules: true
      rules:
        - name: error-strings
          disabled: true
    depguard:
      rules:
        core-imports-inward:
          list-mode: lax
          files:
            - "**/internal/engine/*.go"
            - "**/internal/journal/*.go"
            - "**/internal/permission/*.go"
            - "**/internal/prompt/*.go"
            - "**/internal/transcript/*.go"
            - "**/internal/model/*.go"
            - "**/internal/tool/*.go"
            - "!$test"
          allow:
            - keel/internal/blob$
            - keel/internal/cluster$
            - keel/internal/fault$
            - keel/internal/journal$
            - keel/internal/lanes$
            - keel/internal/lang$
            - keel/internal/model$
            - keel/internal/permission$
            - keel/internal/prompt$
            - keel/internal/secret$
            - keel/internal/snip$
            - keel/internal/store$
            - keel/internal/tool$
            - keel/internal/undo$
            - keel/internal/workspace$
          deny:
            - pkg: keel/
              desc: the core imports no feature, channel, provider or way in
        no-test-code-in-keel:
          list-mode: lax
          files: ["**/internal/**", "**/cmd/keel/*", "!**/internal/fakemodel/**", "!$test"]
          deny:
            - pkg: keel/internal/fakemodel
              desc: the fake model is not linked into keel
            - pkg: github.com/openai
              desc: the providers' SDKs are for tests only
            - pkg: github.com/anthropics
              desc: the providers' SDKs are for tests only
            - pkg: google.golang.org/genai
              desc: the providers' SDKs are for tests only
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gci, gofumpt]
  settings:
    gofumpt:
      module-path: keel
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
