#!/bin/sh
# Installs the old releases of Go and TypeScript that have the faults. Needs micromamba and npm.
set -eu
home=$DDSET_BENCH_HOME/compilers

[ -x "$home/go/bin/go" ] || micromamba create -qy -p "$home/go" -c conda-forge go=1.18.3=he1b62bb_0

# Two old releases of TypeScript.
dir=$home/js
mkdir -p "$dir"
dir=$(cd "$dir" && pwd)

# Loads a TypeScript release through V8's code cache, which saves parsing 8 MB in every test.
# A missing or stale cache only makes it slower.
cat > "$dir/load-ts.js" <<'JS'
const fs = require("fs"), path = require("path"), vm = require("vm");
function load(version) {
  const filename = path.join(__dirname, "node_modules", `ts-${version}`, "lib", "typescript.js");
  const cache = path.join(__dirname, `ts-${version}.cache`);
  const source = require("module").wrap(fs.readFileSync(filename, "utf8"));
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const script = new vm.Script(source, { filename, cachedData }), m = { exports: {} };
  script.runInThisContext()(m.exports, require, m, filename, path.dirname(filename));
  return { ts: m.exports, save: () => fs.writeFileSync(cache, script.createCachedData()) };
}
module.exports = version => load(version).ts;
if (require.main === module) {
  const { ts, save } = load(process.argv[2]);
  const sample = "export class A<T> { async f({ a, ...b }: A<T>) { for (const x of a) await `${x}`; } }";
  ts.transpileModule(sample, {});
  const lib = path.join(path.dirname(ts.getDefaultLibFilePath({})), "lib.es5.d.ts");
  ts.createProgram([lib], { noLib: true, strict: true, types: [] }).getSemanticDiagnostics();
  save();
}
JS

for v in 2.9.2 3.9.2; do
  [ -f "$dir/node_modules/ts-$v/lib/typescript.js" ] ||
    npm install --prefix "$dir" --save-exact --ignore-scripts --no-bin-links --no-audit --no-fund \
      "ts-$v@npm:typescript@$v"
  node --stack-size=200 "$dir/load-ts.js" "$v" # V8 accepts a cache only under the same flags
done
