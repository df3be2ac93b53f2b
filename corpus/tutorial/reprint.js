// Usage: node reprint.js PRINTER FILE. Parses the program in FILE, and prints it with a release of astring.
const { readFileSync } = require("node:fs");
const acorn = require("acorn");

const [printer, file] = process.argv.slice(2);
let tree;
try {
  tree = acorn.parse(readFileSync(file, "utf8"), { ecmaVersion: 2022, sourceType: "module" });
} catch (error) {
  // An uncaught error would count as a crash, and this input is only invalid.
  console.error(String(error));
  process.exit(1);
}
process.stdout.write(require(printer).generate(tree));
