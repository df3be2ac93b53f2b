// Usage: node reprint.js PRINTER FILE. Prints the program in FILE with a release of astring, and parses the result.
const { readFileSync } = require("node:fs");
const acorn = require("acorn");

/** @param {string} text @param {string} role */
function parse(text, role) {
  try {
    return acorn.parse(text, { ecmaVersion: 2022, sourceType: "module" });
  } catch (error) {
    console.error(`The ${role} does not parse: ${error}`);
    process.exit(1);
  }
}

const [printer, file] = process.argv.slice(2);
parse(require(printer).generate(parse(readFileSync(file, "utf8"), "input")), "output");
