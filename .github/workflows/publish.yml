# Publishes the site on GitHub Pages at each push to main, and release archives for each tag.
name: Publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  site:
    if: github.ref_type == 'branch'
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && .ci/site target/site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site
      - id: deploy
        uses: actions/deploy-pages@v4

  engine:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && cp "$(.ci/engine)" asif-engine.wasm
      - uses: actions/upload-artifact@v4
        with:
          name: engine
          path: asif-engine.wasm

  archive:
    needs: engine
    strategy:
      matrix:
        # An older Linux, so that its C library is one that users have.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: engine
      - run: rustup update --no-self-update stable && .ci/release
        env:
          ASIF_BUILT_IN_ENGINE: ${{ github.workspace }}/asif-engine.wasm
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/archives/*.tar.gz

  release:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --notes "The manual's changelog says what an upgrade asks of you." asif-*
        env:
          GH_TOKEN: ${{ github.token }}
