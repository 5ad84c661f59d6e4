# Publishes a release: the site on GitHub Pages, and the CD image and the package beside the release.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The site's compiler comes from Debian's i386 packages, which Ubuntu does not have.
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git make npm
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && make setup
      - run: make -j"$(nproc)" all dist
      - run: make site SOURCE=1
      - name: Put the sources beside the site, as the GPL requires
        run: |
          mkdir build/pages
          mv build/site build/source build/pages
          echo '<!DOCTYPE html><meta http-equiv="refresh" content="0; url=site/"><title>Cutaway</title>' > build/pages/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/pages
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          if-no-files-found: error
          path: |
            build/cutaway.iso
            build/dist/*

  site:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  downloads:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release upload "$TAG" cutaway.iso dist/* --repo "$GITHUB_REPOSITORY" --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
