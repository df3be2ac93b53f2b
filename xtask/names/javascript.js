// @ts-check
// Compares the names that ddset resolves with those of eslint-scope, and lists each that differs.
//
//     npm install
//     [GRAMMAR=javascript.yaml] node javascript.js DDSET FILE...
"use strict";

const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { analyze } = require("eslint-scope");
const espree = require("espree");

/** @typedef {{name: string, start: number, definition: number | null}} Name Offsets are in bytes. */
/** @typedef {Name & {role: string, namespace: string}} Occurrence */

/**
 * @param {string} text
 * @param {"module" | "commonjs"} sourceType
 */
function scopesOf(text, sourceType) {
  const tree = espree.parse(text, { ecmaVersion: "latest", sourceType, range: true, ecmaFeatures: { jsx: true } });
  return analyze(/** @type {any} */ (tree), { ecmaVersion: 2026, sourceType, jsx: true, ignoreEval: true }).scopes;
}

/**
 * Every reference of eslint-scope, which counts the `a` of `let a = 0` as one.
 * @param {string} text
 * @returns {Name[]}
 */
function references(text) {
  const bytes = [0];
  for (const character of text) {
    const start = bytes[bytes.length - 1];
    if (character.length === 2) bytes.push(start);
    bytes.push(start + Buffer.byteLength(character));
  }
  /** @param {{range?: number[]}} node */
  const startOf = (node) => bytes[node.range?.[0] ?? 0];
  let scopes;
  try {
    scopes = scopesOf(text, "module");
  } catch {
    scopes = scopesOf(text, "commonjs");
  }
  return scopes
    .flatMap((scope) => scope.references)
    .map(({ identifier, resolved }) => {
      const starts = resolved?.identifiers.map(startOf) ?? [];
      const definition = starts.length > 0 ? Math.min(...starts) : null;
      return { name: identifier.name, start: startOf(identifier), definition };
    });
}

/**
 * The variables that ddset finds, by their offsets.
 * @param {string} ddset
 * @param {string} file
 */
function occurrences(ddset, file) {
  const command = ["parse", "--names", "--format", "json", "--grammar", process.env.GRAMMAR ?? "javascript", file];
  /** @type {Occurrence[]} */
  const all = JSON.parse(execFileSync(ddset, command, { encoding: "utf8", maxBuffer: Infinity }));
  return new Map(all.filter((one) => one.namespace === "value").map((one) => [one.start, one]));
}

const [ddset, ...files] = process.argv.slice(2);
if (files.length === 0) {
  console.error("usage: node javascript.js DDSET FILE...");
  process.exit(2);
}
let [compared, total, same, extra] = [0, 0, 0, 0];
for (const file of files) {
  let expected;
  try {
    expected = references(readFileSync(file, "utf8"));
  } catch (error) {
    console.error(`${file}: skipped: ${error}`);
    continue;
  }
  const found = occurrences(ddset, file);
  for (const { name, start, definition } of expected) {
    const own = found.get(start);
    if (own?.definition === definition) same++;
    else console.log(`${file}: ${name} at ${start}: expected ${definition}, found ${own ? own.definition : "no name"}`);
  }
  const starts = new Set(expected.map((one) => one.start));
  extra += [...found.values()].filter((one) => one.role === "use" && !starts.has(one.start)).length;
  total += expected.length;
  compared++;
}
const share = ((100 * same) / Math.max(total, 1)).toFixed(3);
console.log(`${same} of ${total} references (${share}%) in ${compared} files resolve alike`);
console.log(`${extra} further uses are no references for eslint-scope, as in the closing tags of JSX`);
