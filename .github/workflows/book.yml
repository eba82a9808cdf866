# Publishes the book on GitHub Pages. In the repository's settings, under Pages, first set the
# source to "GitHub Actions".
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: book

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12 # what the book is tested on
    timeout-minutes: 45
    steps:
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends \
            ca-certificates git g++ cmake make doxygen mkdocs mkdocs-material
      - uses: actions/checkout@v6
      - run: make book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/book

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
