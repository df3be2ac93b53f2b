#!/bin/sh
# Builds ./fuzzer in the present folder, and collects findings in ./findings from as many runs of libFuzzer as $1 says.
set -eu
clang -g -fsanitize=address,fuzzer -o fuzzer "$(dirname "$0")/settings.c"
mkdir -p findings
for seed in $(seq "${1:-100}"); do
  rm -rf seeds
  mkdir seeds
  # shellcheck disable=SC2016
  printf 'size = 80 / 2; name = "x\\n"; list = [1, [[2]]]; copy = $s; table = {1}' >seeds/sample
  ./fuzzer seeds -seed="$seed" -max_len=96 -runs=2000000 -artifact_prefix=findings/ 2>fuzzer.log || true
done
