import tseslint from "typescript-eslint";

export default [
  ...tseslint.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
