import type { Keel } from '../keel';
import { call } from '../model';
import { openPanel, projectChat } from '../panel';
import type { View } from '../tour';

const title = 'Tidy the tariff code';

export async function fill(keel: Keel) {
	const files = {
		'tariff.py': 'DAY = 0.31\nNIGHT = 0.18\n\n\ndef cost(kwh, night):\n    return kwh * (NIGHT if night else DAY)\n',
		'legacy.py': 'RATE = 0.25\n',
		'README.md': '# Tariffs\n',
		'report.sh': 'python3 tariff.py\n',
	};
	const { session, write } = await projectChat(keel, files, title);
	const command = `sed -i 's/0.31/0.34/' tariff.py; rm legacy.py; chmod +x report.sh; echo 'Rates are per kWh.' >> README.md; mkdir tests; echo 'import tariff' > tests/test_tariff.py`;
	keel.model.on('Start a changelog', call('write', { path: 'CHANGES.md', content: '# Changes\n' }), {
		text: 'Started.',
	});
	keel.model.on('drop the legacy rate', call('bash', { command }), {
		text: 'The day rate is 0.34, and the legacy rate is gone.',
	});
	await keel.ask(session, 'Start a changelog.');
	await keel.ask(session, 'Raise the day rate, and drop the legacy rate.');
	write('README.md', '# Tariffs\n\nRates are in dollars per kWh.\n');
}

export const views: View[] = [
	{
		name: 'panel-changes',
		needsContent: true,
		async open(page, keel) {
			const { items }: { items: { id: string; title: string }[] } = await keel.api('GET /api/sessions?limit=200');
			const { panel } = await openPanel(page, keel, {}, items.find((session) => session.title === title)?.id);
			await panel.getByRole('tab', { name: 'Changes' }).click();
			await panel.getByRole('button', { name: 'File changed README.md' }).click();
			await panel.getByRole('button', { name: 'File changed tariff.py' }).click();
			await panel.getByText('DAY = 0.34').waitFor();
		},
	},
];
