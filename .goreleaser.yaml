version: 2
project_name: keel
dist: .bin/packages

builds:
  - main: ./cmd/keel
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # `keel --version` is what Go stamps.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64_v1, linux_arm64_v8.0, darwin_amd64_v1, darwin_arm64_v8.0, windows_amd64_v1]

archives:
  - name_template: "keel_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, README.md, docs]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb]
    file_name_template: "keel_{{ .Arch }}"
    maintainer: The Keel maintainers
    description: A self-hosted personal AI agent
    license: MIT
    section: utils
    dependencies: [ca-certificates]
    recommends: [git]
    suggests: [chromium, fonts-noto-cjk]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/keel/copyright }
      - { src: README.md, dst: /usr/share/doc/keel/README.md }
      - { src: docs, dst: /usr/share/doc/keel/docs, type: tree }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Version }}+{{ .Now.Format \"20060102\" }}.{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
