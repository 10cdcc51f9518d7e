import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = "syntaxes/pov.tmLanguage.json";

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
});

/** Lists each piece of a text that has a scope, with the first two parts of that scope's name. */
async function pieces(text: string): Promise<string[]> {
  const grammar = await registry.loadGrammar("source.pov");
  assert.ok(grammar);
  let state = INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.length > 1)
      .map(({ startIndex, endIndex, scopes }) => {
        return `${line.slice(startIndex, endIndex)} ${scopes[scopes.length - 1].split(".", 2).join(".")}`;
      });
  });
}

test("directives, blocks, names and numbers are told apart", async () => {
  assert.deepEqual(await pieces("# macro Ball2(R) sphere { -.5e-3 } #end"), [
    "# macro keyword.control",
    "Ball2 entity.name",
    "R variable.other",
    "sphere entity.name",
    "- keyword.operator",
    ".5e-3 constant.numeric",
    "#end keyword.control",
  ]);
});

test("block comments nest and span lines", async () => {
  const found = await pieces("/* a /* b */\nc */ d");
  assert.ok(found.slice(0, -1).every((piece) => piece.endsWith("comment.block")));
  assert.equal(found.at(-1), "d variable.other");
});

test("a string hides comments and escaped quotes", async () => {
  const found = await pieces('"a//\\"" 1');
  assert.deepEqual(found.slice(1, 3), ["a// string.quoted", '\\" constant.character']);
  assert.equal(found.at(-1), "1 constant.numeric");
});
