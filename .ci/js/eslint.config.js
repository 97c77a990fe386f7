import js from "@eslint/js";
import globals from "globals";

// Patterns start at the repository's root, where `check` runs ESLint.
export default [
  { ignores: ["target/", "src/doors/web/page/assets/vendor/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 100 }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["adapters/**/*.js", "tests/**/*.mjs"],
    languageOptions: { globals: globals.nodeBuiltin },
  },
  {
    files: ["src/doors/web/page/assets/**/*.js", "benches/notebook/*.mjs"],
    languageOptions: { globals: globals.browser },
  },
];
