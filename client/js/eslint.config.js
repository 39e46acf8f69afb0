// Covers the whole repository: `npm run lint` starts ESLint at its root, and patterns begin there.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const browserOnly = ["tests/formats/browser/**", "tests/web/games/**"];
// These run in Node, and hand functions to the page they drive.
const drivers = ["tests/web/**", "tests/viewer/**"];

export default defineConfig(
  { ignores: ["**/dist", "**/.packrat", "release"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs,cjs}"], ignores: browserOnly, languageOptions: { globals: globals.node } },
  { files: [...browserOnly, ...drivers].map((folder) => `${folder}/*.js`), languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.{ts,mts,cts}"],
    extends: [ts.configs.strictTypeChecked],
    // A file that `npm run typecheck` does not cover is an error here.
    languageOptions: { parserOptions: { project: ["tsconfig.json", "../../examples/tsconfig.json"], tsconfigRootDir: import.meta.dirname } },
  },
);
