import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { ignores: ["browser/**"], languageOptions: { globals: globals.node } },
  { files: ["browser/**"], languageOptions: { globals: globals.browser } },
];
