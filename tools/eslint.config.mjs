import js from "@eslint/js";

const markupSetters = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: {
      // The page's files share one scope, which only tsc sees whole.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      // Names and source text must stay text.
      "no-restricted-properties": ["error", ...markupSetters.map((property) => ({ property }))],
      "eqeqeq": "error",
      "max-len": ["error", 120],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
