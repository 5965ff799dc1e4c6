name: examples
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          paths: |
            examples/minimal
            examples/review
            examples/lua
            examples/repository
          args: --strict --pedantic
      - uses: ./
        with:
          command: test
          paths: examples
