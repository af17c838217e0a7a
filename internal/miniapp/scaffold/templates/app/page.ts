import { call, h, onChange, request, t } from 'keel/page';
import type { Item } from './server.ts';

const form = document.querySelector('form')!;
const input = form.querySelector('input')!;

form.onsubmit = async (event) => {
  event.preventDefault();
  await call('add', { text: input.value });
  form.reset();
};

const row = ({ id, text }: Item) =>
  h(
    'li',
    null,
    h('span', { class: 'grow' }, text),
    h('button', { class: 'quiet', onclick: () => request(`DELETE /items/${id}`) }, t('Remove', '移除')),
  );

// This runs now, and after each change of the data or the language, whoever made it.
onChange(async () => {
  input.ariaLabel = input.placeholder = t('New item', '新条目');
  form.querySelector('button')!.textContent = t('Add', '添加');
  const items = await call<Item[]>('list');
  document
    .querySelector('main')!
    .replaceChildren(items.length ? h('ul', { class: 'list' }, items.map(row)) : h('p', { class: 'empty' }, t('Nothing yet.', '还没有内容。')));
});
