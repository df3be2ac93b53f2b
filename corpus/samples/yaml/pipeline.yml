# Builds and ships the tide tables.
name: tides
on:
  push:
    branches: [main, 'release/*']
  schedule:
  - cron: "0 4 * * 1"   # Mondays

defaults: &defaults
  image: registry.example/base:2.1
  retries: &retries 3
  env: {LANG: C.UTF-8, TZ: Europe/Lisbon}

jobs:
  build:
    <<: *defaults
    steps:
      - name: Fetch the gauges
        run: fetch --since 2020-01-01 # not older
        retries: *retries
      - name: Fit the constituents
        run: |
          for port in ports/*; do
            fit "$port" > "out/${port##*/}.json"
          done

          # Inside a scalar, this is text.
          check out
      - name: Publish
        if: >-
          branch == 'main' &&
          not draft
        with:
          targets:
            - - north
              - south
            - []
  report:
    needs:
    - build
    summary: A plain scalar
      may go on over
      several lines.
    matrix: [
      {port: Cascais, depth: 12.5},   # the reference
      {port: Lagos, depth: ~},
    ]
