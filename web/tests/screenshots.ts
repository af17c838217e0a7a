// Saves every view in light and dark, in both languages, at both widths. VIEW is a pattern that narrows them down.
import { expect, test } from './keel';
import { fill, legs } from './tour';

const wanted = new RegExp(process.env.VIEW ?? '');
const into = process.env.SHOTS ?? '../.bin/screenshots';

for (const leg of legs) {
	const views = leg.views.filter(({ name }) => wanted.test(name));
	if (views.length === 0) continue;
	test(leg.name, async ({ page, keel }) => {
		test.setTimeout(600_000);
		await fill(keel);
		for (const view of views) {
			await keel.api('PATCH /api/config', { language: 'en' });
			await page.setViewportSize({ width: 1440, height: 900 });
			await view.open(page, keel);
			for (const language of ['en', 'zh']) {
				await keel.api('PATCH /api/config', { language });
				await page.evaluate((chosen) => {
					localStorage.setItem('keel.language', `"${chosen}"`); // A signed-out page has no other way to know.
					dispatchEvent(new StorageEvent('storage', { key: 'keel.language', newValue: `"${chosen}"` }));
				}, language);
				await expect(page.locator('html')).toHaveAttribute('lang', new RegExp(language));
				for (const width of [1440, 390]) {
					await page.setViewportSize({ width, height: width > 800 ? 900 : 844 });
					if (view.inSidebar && width < 800) await page.locator('.opener button').click();
					for (const colorScheme of ['light', 'dark'] as const) {
						await page.emulateMedia({ colorScheme });
						await page.waitForTimeout(250);
						await page.screenshot({ path: `${into}/${view.name}-${language}-${width}-${colorScheme}.png` });
					}
					if (view.inSidebar && width < 800) await page.locator('.scrim').click({ position: { x: 380, y: 9 } });
				}
			}
		}
	});
}
