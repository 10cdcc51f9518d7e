import assert from "node:assert/strict";
import { test } from "node:test";
import { serverCommand } from "../src/command";

test("an empty path means the program on the PATH", () => {
  assert.deepEqual(serverCommand({ path: " ", libraryPaths: [], arguments: [] }), { command: "kinora", args: ["lsp"] });
});

test("a folder stays one argument, whatever its name", () => {
  const { args } = serverCommand({ path: "kinora", libraryPaths: ["-my parts"], arguments: ["--declare=A=1"] });
  assert.deepEqual(args, ["lsp", "--library=-my parts", "--declare=A=1"]);
});
