name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
jobs:
  archives:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Each archive is tried in roots of its own.
      options: --init --privileged
    strategy:
      matrix:
        include:
          - { arch: amd64, processor: x86_64 }
          - { arch: arm64, processor: aarch64 }
    env:
      ARCH: ${{ matrix.arch }}
      PROCESSOR: ${{ matrix.processor }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v6
      - name: Check that the tag is the program's version
        run: grep -F "project(seedreel VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - name: Make and try the archive
        run: |
          archive=archives/seedreel-${GITHUB_REF_NAME#v}-linux-$PROCESSOR.tar.gz
          mkdir archives
          scripts/bundle "$archive" --arch "$ARCH" >"$archive.sha256"
          scripts/check-install --archive "$archive"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.arch }}
          path: archives
  release:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" seedreel-*
