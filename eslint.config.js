import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['testdata'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  { files: ['internal/board/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['internal/library/examples/**'],
    languageOptions: { globals: { bot: 'readonly', log: 'readonly', settings: 'readonly', sleep: 'readonly' } },
  },
];
