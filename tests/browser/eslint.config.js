import js from "@eslint/js";

export default [
  js.configs.recommended,
  // tsc knows which names exist, across the page's scripts too.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["common/tools/trace/page/*.js", "docs/book/**/*.js"],
    languageOptions: { sourceType: "script" },
  },
];
