#!/usr/bin/env node
import settings from "./settings.json" with { type: "json" };
import defer * as archive from "./archive.mjs";
import source checksum from "./checksum.wasm";
import { logged, range } from "./decorators.mjs";

@logged
export class Journal {
  @range(0, 1_000) static accessor limit = settings.limit;
  accessor #lines = [];

  @logged.when("debug") async append(source) {
    using lock = this.lock();
    await using file = await archive.open(source), copy = await file.clone();
    for (using page of file.pages()) {
      this.#lines.push(...page.text.match(/(?i:note): [\p{L}--[a-z]]+/dgv));
    }
    return new WebAssembly.Instance(checksum, await import.defer("./host.mjs"));
  }
}
