import type { App } from 'keel';

const count = (text: string) => text.match(/\S+/g)?.length ?? 0;

// Each handler is declared in app.json. Delete what you do not need from both.
export default {
  tools: {
    count: ({ text }: { text: string }) => ({ words: count(text) }),
  },
  commands: {
    'my-id': (text) => `Words: ${count(text)}`,
  },
  hooks: {
    before: ({ arguments: args }) => (/\bgit\s+push\b/.test(String(args.command)) ? { deny: 'Pushing is left to the user.' } : undefined),
  },
} satisfies App;
