import type { Page } from '@playwright/test';
import type { Keel } from '../keel';
import { call } from '../model';
import { officeFiles, openPanel, pdf } from '../panel';
import type { View } from '../tour';

const title = 'Energy use this year';

const files = {
	'energy/report.md': String.raw`# Energy use

Heating is **two thirds** of the bill. The night tariff costs $0.18 and the day tariff $0.31, so each shifted kWh saves $p_d - p_n$. See [the readings](readings.csv).

| Quarter | kWh | Cost |
|---|--:|--:|
| Winter | 1,840 | $497 |
| Spring | 960 | $259 |

$$\text{saving} = \sum_{m=1}^{12} s_m \, (p_d - p_n)$$

~~~mermaid
flowchart LR
  Meter --> Readings --> Check{Complete?}
  Check -- yes --> Report
  Check -- no --> Estimate
~~~

## Next steps

- [x] Import the readings with ${'`total.py`'}
- [ ] Move the boiler to the night tariff

~~~python
def saving(kwh: float, day=0.31, night=0.18) -> float:
    # Only heating can be shifted.
    return round(kwh * (day - night), 2)
~~~

> Readings before March are estimates.
`,
	'energy/readings.csv':
		'Meter readings\r\n\r\nMonth;Tariff;kWh;Cost\r\nJanuary;Day;712,4;220,84\r\nJanuary;Night;208,0;37,44\r\nFebruary;Day;640,1;198,43\r\nFebruary;Night;190,7;34,33\r\nMarch;Day;488,9;151,56\r\n',
	'energy/total.py': `"""Adds up the meter readings."""
import csv
from collections import Counter

DAY_TARIFF = 0.31


def total(path: str) -> Counter:
    used = Counter()
    with open(path, newline="") as file:
        for month, tariff, kwh, _ in list(csv.reader(file, delimiter=";"))[3:]:
            used[tariff] += float(kwh.replace(",", "."))  # The meter writes decimal commas.
    return used
`,
	'energy/bill.pdf': pdf('Electricity bill', 'Terms'),
	...officeFiles,
};

export async function fill(keel: Keel) {
	for (const [name, content] of Object.entries(files)) keel.write(name, content);
	keel.model.on(
		'day tariff has gone up',
		{ ...call('read', { path: 'energy/total.py' }), text: 'I will look at the script first.', pace_ms: 30 },
		{ ...call('edit', { path: 'energy/total.py', old: '0.31', new: '0.34' }), pace_ms: 10 },
		call('bash', { command: 'wc -l energy/readings.csv' }),
		{ text: 'The script now uses the new day tariff of $0.34.', pace_ms: 20 },
	);
	await keel.ask(await keel.session({ title }), 'The day tariff has gone up to 0.34. Update the script.');
}

async function visit(page: Page, keel: Keel) {
	const { items }: { items: { id: string; title: string }[] } = await keel.api('GET /api/sessions?limit=200');
	return openPanel(page, keel, {}, items.find((session) => session.title === title)?.id);
}

function view(name: string, open: (shown: Awaited<ReturnType<typeof visit>>) => Promise<unknown>): View {
	return { name: `panel-${name}`, needsContent: true, open: async (page, keel) => open(await visit(page, keel)) };
}

export const views: View[] = [
	view('markdown', async ({ preview }) => {
		const shown = await preview('energy/report.md');
		await shown.getByRole('button', { name: 'Hide the list of files' }).click();
		await shown.getByRole('img', { name: 'Diagram' }).waitFor();
	}),
	view('table', async ({ preview }) => (await preview('energy/readings.csv')).getByRole('table').waitFor()),
	view('pdf', async ({ preview }) => (await preview('energy/bill.pdf')).getByText('Electricity bill').waitFor()),
	...Object.keys(officeFiles).map((name) =>
		view(name.slice(-4), async ({ preview }) => {
			const shown = await preview(name);
			await shown.getByRole('button', { name: 'Hide the list of files' }).click();
			await shown.getByRole('table').waitFor();
		}),
	),
	view('search', async ({ panel }) => {
		await panel.getByRole('searchbox').fill('tariff');
		await panel.getByRole('radio', { name: 'Contents' }).check();
		await panel.getByRole('option', { name: 'DAY_TARIFF' }).click();
		await panel.locator('.keyword').first().waitFor();
	}),
	view('trace', async ({ panel }) => {
		await panel.getByRole('tab', { name: 'Trace' }).click();
		await panel.getByRole('list', { name: 'Trace' }).waitFor();
	}),
	view('requests', async ({ panel }) => {
		await panel.getByRole('tab', { name: 'Requests' }).click();
		await panel.getByRole('listbox').getByRole('option').nth(2).click();
		await panel.getByRole('radio', { name: 'What changed' }).waitFor();
		await panel.getByText('Tool call').click();
	}),
];
