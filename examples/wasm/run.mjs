// Runs the `main` of a wasm module that has no imports, and fails if it traps or returns an error.
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
const status = instance.exports.main(0, 0);
if (status !== 0) throw new Error(`main returned ${status}`);
console.log("the sentence was cut as expected");
