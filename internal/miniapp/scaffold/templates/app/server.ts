import { card, db, Refusal, type App } from 'keel';

export interface Item {
  id: number;
  text: string;
}

export default {
  // The agent and the page both call these. Each is declared in app.json.
  tools: {
    add({ text }: { text: string }) {
      const { id } = db.run('INSERT INTO items (text) VALUES (?)', text);
      card({ title: text });
      return { id };
    },
    list: () => db.all<Item>('SELECT id, text FROM items ORDER BY id DESC LIMIT 100'),
  },
  // These are for the page alone, and need no declaration.
  routes: {
    'DELETE /items/{id}'({ params }) {
      if (!db.run('DELETE FROM items WHERE id = ?', params.id).changes) throw new Refusal('There is no such item.', 404);
    },
  },
} satisfies App;
